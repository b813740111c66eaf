package racecontrol_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
)

// A meteredStore counts the documents that are read, and the writes.
type meteredStore struct {
	store.Store
	read, writes int
}

func (m *meteredStore) Get(ctx context.Context, key store.Key) (store.Document, error) {
	m.read++
	return m.Store.Get(ctx, key)
}

func (m *meteredStore) List(ctx context.Context, q store.Query) ([]store.Document, error) {
	docs, err := m.Store.List(ctx, q)
	m.read += len(docs)
	return docs, err
}

func (m *meteredStore) Put(ctx context.Context, docs ...store.Document) error {
	m.writes++
	return m.Store.Put(ctx, docs...)
}

func TestAnIdleHeartbeatReadsOneDocument(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := &meteredStore{Store: memory.New()}
		s := siteOn(t, db, nil)
		idle, busy := s.client(s.newSession(nil), client.Options{}), s.client(s.newSession(nil), client.Options{})
		checkIn(t, idle, rigBrief())
		checkIn(t, busy, rigBrief())
		report(t, idle, director.Report{})
		for i := range 5 {
			time.Sleep(time.Second)
			report(t, busy, airedAs(fmt.Sprint(i)))
			db.read, db.writes = 0, 0
			if report(t, idle, director.Report{}); db.read != 1 || db.writes != 0 {
				t.Errorf("it read %d documents and wrote %d times", db.read, db.writes)
			}
		}
	})
}

func TestWhatAnotherServerChangesHoldsAtTheNextHeartbeat(t *testing.T) {
	db := memory.New()
	rigs, staff := siteOn(t, db, nil), siteOn(t, db, nil)
	session, token := staff.newSession(nil), staff.send("POST /api/tokens", object{"name": "Rig"})
	c := rigs.as(token.text("token")).client(session, client.Options{})
	checkIn(t, c, rigBrief())
	after := func(change func()) (director.Orders, error) {
		report(t, c, director.Report{})
		report(t, c, director.Report{})
		change()
		return c.Report(t.Context(), director.Report{})
	}
	for name, change := range map[string]func(){
		"centre":  func() { staff.edit("/api/center", object{"name": "Renamed"}) },
		"session": func() { staff.edit("/api/sessions/"+session, object{"name": "Renamed"}) },
		"entries": func() { staff.send("PUT /api/sessions/"+session+"/entries", "Number,Name\n4,A").want(200) },
		"library": func() { staff.send("POST /api/library", sequenceFile("x")).want(200) },
		"command": func() {
			staff.send("POST /api/director/v1/sessions/"+session+"/commands", object{"intent": "system.log", "payload": object{"message": "Hello"}}).want(201)
		},
	} {
		if o, err := after(change); err != nil || o.Config == nil && o.Library == nil && o.Commands == nil {
			t.Errorf("a change of %s brings no orders (%v)", name, err)
		}
	}
	usurper := staff.client(session, client.Options{Name: "Usurper", Force: true})
	if _, err := after(func() { checkIn(t, usurper, rigBrief()) }); err == nil || !strings.Contains(err.Error(), "Usurper") {
		t.Errorf("after a takeover: %v", err)
	}
	check(t, usurper.Wrap(t.Context()))
	if _, err := after(func() { staff.send("DELETE /api/tokens/"+token.text("id"), nil).want(204) }); err == nil || !strings.Contains(err.Error(), "revoked") {
		t.Errorf("after a revocation: %v", err)
	}
}

func TestUploadsCostNoMoreAsTheHistoryGrows(t *testing.T) {
	const uploads = 200
	db := &meteredStore{Store: memory.New()}
	s := siteOn(t, db, nil)
	path := "/api/sessions/" + s.newSession(nil) + "/history"
	db.read = 0
	for i := range uploads {
		r := airedAs(fmt.Sprint(i))
		r.Aired[0].Sequence.Metadata.TemplateID = "same"
		s.send("POST "+path, r).want(204)
	}
	s.send("GET /api/lessons", nil).want(200, fmt.Sprintf(`"used":%d,`, uploads))
	if db.read > 5*uploads {
		t.Errorf("%d uploads read %d documents", uploads, db.read)
	}
}
