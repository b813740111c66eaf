package main

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/rig"
)

func TestASlowModelIsWaitedForAloud(t *testing.T) {
	told := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		<-told
		w.WriteHeader(http.StatusBadRequest)
	}))
	defer server.Close()
	defer close(told)
	t.Setenv("OPENAI_API_KEY", "")
	race := strings.NewReader(shortRace(t))
	terminal, stderr := io.Pipe()
	go func() {
		defer stderr.Close()
		run([]string{"-race", "-", "-json", "-model", "openai", "-model-url", server.URL}, race, io.Discard, stderr)
	}()
	t.Cleanup(func() { _, _ = io.Copy(io.Discard, terminal) })
	first, _ := bufio.NewReader(terminal).ReadString('\n')
	wantAll(t, first, "Waiting for the model's plan")
}

func TestProgressIsToldOnlyWhenTheRundownDoesNotShowIt(t *testing.T) {
	for _, rundown := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			var said strings.Builder
			p := newProgress(rig.NewLogger(&said), rundown)
			p.start()
			p.planned()
			time.Sleep(2 * time.Second)
			p.aired(75)
			time.Sleep(5 * time.Second)
			p.stop()
			wantAll(t, said.String(), "decision 2, at 1:15.0 in the race (6s so far)")
			if early := strings.Contains(said.String(), "(3s so far)"); early == rundown {
				t.Errorf("with a rundown %v, it said:\n%s", rundown, &said)
			}
		})
	}
}
