package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/internal/harness/pgtest"
)

const (
	loadSessions = 1000
	askEvery     = 5 * time.Second
	loadFor      = time.Minute
	// fullHistory is the number of requests after which a session's are as costly as they get.
	fullHistory = 80
)

// BenchmarkLoad offers the real binary 1,000 sessions for a minute, each on its own connection and
// asking every five seconds. Latency counts from when a request was due. Run it with -benchtime 1x.
func BenchmarkLoad(b *testing.B) {
	for _, db := range []string{"sqlite", "postgres"} {
		for _, clients := range []struct {
			name string
			join func(*testing.B, *process) []asker
		}{{"original", joinOriginals}, {"ours", joinQuietRigs}, {"heartbeats", joinRigs}} {
			b.Run(db+"/"+clients.name, func(b *testing.B) {
				url := filepath.Join(b.TempDir(), "load.db")
				if db == "postgres" {
					url = pgtest.URL(b)
				}
				server := start(b, adminToken, "-db", url)
				offer(b, server, clients.join(b, server))
			})
		}
	}
}

// An asker is one session's client. If it can report, it does so every second.
type asker struct{ ask, report func(*http.Client) error }

func offer(b *testing.B, server *process, askers []asker) {
	var mu sync.Mutex
	var latencies []time.Duration
	var requests, failures int
	count := func(err error, latency ...time.Duration) {
		mu.Lock()
		defer mu.Unlock()
		if requests, latencies = requests+1, append(latencies, latency...); err != nil {
			if failures++; failures == 1 {
				b.Error(err)
			}
		}
	}
	var all sync.WaitGroup
	began, cpuBefore := time.Now(), cpuTime(b, server)
	for i, a := range askers {
		all.Go(func() {
			client := &http.Client{Transport: &http.Transport{}}
			defer client.CloseIdleConnections()
			for second := range loadFor / time.Second {
				if a.report == nil && second%(askEvery/time.Second) != 0 {
					continue
				}
				due := began.Add(askEvery*time.Duration(i)/loadSessions + second*time.Second)
				time.Sleep(time.Until(due))
				if second%(askEvery/time.Second) == 0 {
					err := a.ask(client)
					count(err, time.Since(due))
				}
				if a.report != nil {
					count(a.report(client))
				}
			}
		})
	}
	all.Wait()
	slices.Sort(latencies)
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ms(latencies[len(latencies)/2]), "p50-ms")
	b.ReportMetric(ms(latencies[len(latencies)*99/100]), "p99-ms")
	b.ReportMetric(float64(requests), "requests")
	b.ReportMetric(float64(failures), "errors")
	b.ReportMetric(ms(cpuTime(b, server)-cpuBefore)/float64(requests), "cpu-ms/request")
	kilobytes, err := strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(proc(b, server, "status"))[1], 64)
	check(b, err)
	b.ReportMetric(kilobytes*1024/1e6, "peak-MB")
}

func proc(b *testing.B, p *process, file string) string {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.Process.Pid, file))
	check(b, err)
	return string(data)
}

// cpuTime is the server's own, without PostgreSQL's.
func cpuTime(b *testing.B, p *process) (total time.Duration) {
	for _, field := range strings.Fields(proc(b, p, "stat"))[13:15] {
		ticks, err := strconv.Atoi(field)
		check(b, err)
		total += time.Duration(ticks) * 10 * time.Millisecond
	}
	return total
}

func (p *process) post(client *http.Client, path string, body []byte, checkin string) ([]byte, error) {
	status, reply, err := p.try(client, "POST "+path, body, "X-Checkin-Id", checkin)
	if err == nil && status != 200 {
		err = fmt.Errorf("%s: %d %s", path, status, reply)
	}
	return reply, err
}

// joinOriginals checks in Sim RaceCenter clients with 20 cars, and runs them until the server holds a full history for each.
func joinOriginals(b *testing.B, server *process) []asker {
	capabilities := object{"scenes": []string{"Race_Director", "Standings"}, "intents": []object{
		{"intent": "broadcast.showLiveCam", "active": true}, {"intent": "obs.switchScene", "active": true}, {"intent": "communication.announce", "active": true},
	}}
	board, err := json.Marshal(leaderboard(20))
	check(b, err)
	askers := make([]asker, loadSessions)
	var warming errgroup.Group
	warming.SetLimit(4)
	for i := range askers {
		path := directorPath(server.newSession())
		checkin := read[struct{ CheckinID string }](b, server.must("POST "+path+"/checkin", object{"directorId": "d", "capabilities": capabilities, "raceContext": leaderboard(20)})).CheckinID
		var last struct{ ID string }
		elapsed := i
		askers[i].ask = func(client *http.Client) error {
			elapsed += 10
			body := fmt.Appendf(nil, `{"lastSequenceId":%q,"raceContext":{"sessionTimeElapsedSec":%d,%s}`, last.ID, elapsed, board[1:])
			reply, err := server.post(client, path+"/sequences/next", body, checkin)
			if err != nil {
				return err
			}
			return json.Unmarshal(reply, &last)
		}
		warming.Go(func() (err error) {
			for n := 0; n < fullHistory && err == nil; n++ {
				err = askers[i].ask(web)
			}
			return err
		})
	}
	check(b, warming.Wait())
	return askers
}

// A tap keeps the largest request that a Client has made of each rig route.
type tap map[string][]byte

func (t tap) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	if route := filepath.Base(r.URL.Path); len(body) > len(t[route]) {
		t[route] = body
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return web.Transport.RoundTrip(r)
}

// joinRigs repeats what a real rig sent in a 20-car race: its largest question,
// a heartbeat every second, and in one of every five a sequence that has aired.
func joinRigs(b *testing.B, server *process) []asker {
	sent := tap{}
	client, err := racecontrol.NewClient(server.url, server.newSession(), adminToken, &client.Options{HTTPClient: &http.Client{Transport: sent}})
	check(b, err)
	race, err := synthetic.New("sprint", 1)
	check(b, err)
	aired, err := director.Rehearse(context.Background(), race, &director.Options{Control: client})
	check(b, err)
	questionID := []byte(read[struct{ ID string }](b, sent["next"]).ID)
	record := aired[len(aired)/2]
	record.Sequence.ID = string(questionID)
	report, err := json.Marshal(record)
	check(b, err)

	askers := make([]asker, loadSessions)
	for i := range askers {
		path := "/api/sessions/" + server.newSession() + "/rig/"
		checkin := read[struct{ CheckinID string }](b, server.must("POST "+path+"checkin", sent["checkin"])).CheckinID
		have := read[struct{ Have json.RawMessage }](b, server.must("POST "+path+"report", object{}, "X-Checkin-Id", checkin)).Have
		var onAir, ended []byte
		var asked, serial int
		askers[i].ask = func(client *http.Client) error {
			asked++
			id := fmt.Appendf(nil, "seq_0_%07d", asked)
			onAir, ended = bytes.Replace(report, questionID, id, 1), onAir
			_, err := server.post(client, path+"next", bytes.Replace(sent["next"], questionID, id, 1), checkin)
			return err
		}
		askers[i].report = func(client *http.Client) error {
			serial++
			_, err := server.post(client, path+"report", fmt.Appendf(nil, `{"have":%s,"serial":%d,"aired":[%s]}`, have, serial, ended), checkin)
			ended = nil
			return err
		}
	}
	return askers
}

// joinQuietRigs only ask.
func joinQuietRigs(b *testing.B, server *process) []asker {
	askers := joinRigs(b, server)
	for i := range askers {
		askers[i].report = nil
	}
	return askers
}
