package acc

import "testing"

func TestTheGameMayStartLateAndRestart(t *testing.T) {
	w := wire(t, newGame(), passwords)
	w.unplugged = true
	w.run(3)
	w.wantStatus(false, "updListenerPort")
	wantError(t, w.client.do(w.now, shot("7", "")), "does not answer at 127.0.0.1:9000")

	w.unplugged = false
	w.run(30)
	w.wantStatus(true, "")
	w.wantLog("register", "entries", "track")
	id := w.session.ID

	w.registered = false
	w.run(6)
	w.wantLog("unregister 1", "register", "entries", "track")
	w.wantStatus(true, "")
	equal(t, "the session after a silence", w.session.ID, id)

	w.unplugged = true
	w.run(5)
	w.wantStatus(false, "does not answer")
	w.unplugged, w.registered, w.time = false, false, 3
	if w.run(2); w.session.ID == id {
		t.Error("a restarted game continued the old session")
	}
}

func TestWrongPasswordsAreExplainedAndNotShown(t *testing.T) {
	w := wire(t, newGame(), Options{ConnectionPassword: "guess"})
	w.run(10)
	w.wantStatus(false, "(Password *** is wrong); check connectionPassword")
	equal(t, "frames", w.frames, 0)

	w = wire(t, newGame(), Options{ConnectionPassword: passwords.ConnectionPassword})
	w.run(2)
	w.wantStatus(false, "check commandPassword")
	wantError(t, w.client.do(w.now, shot("7", "")), "commandPassword")
	equal(t, "cars on a read-only connection", len(w.frame.Cars), 4)
}

func TestAGameInItsMenus(t *testing.T) {
	w := wire(t, newGame(), passwords)
	w.lose = func(d []byte) bool { return d[0] != 1 }
	for range 100 {
		w.run(stepSec)
		w.wantStatus(false, "no session")
	}
}

func TestAStalledGameKeepsOnlyOneRegistration(t *testing.T) {
	w := onAir(t)
	w.handle(registerPacket("a retry", passwords, 100))
	w.run(2)
	w.wantLog("register", "unregister 1", "entries", "track")
	w.wantStatus(true, "")
}

func TestLostAnswersAreAskedForOnceASecond(t *testing.T) {
	w := wire(t, newGame(), passwords)
	w.lose = func(d []byte) bool { return d[0] == 5 || d[0] == 6 }
	w.run(2.5)
	w.wantLog("register", "entries", "track", "entries", "track", "entries", "track")
	equal(t, "frames", w.frames, 0)
	w.lose = nil
	w.run(1.5)
	equal(t, "roster", w.numbers(), []string{"7", "23", "911", "54"})
}
