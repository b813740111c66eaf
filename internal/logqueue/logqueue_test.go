package logqueue_test

import (
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/director/director/internal/logqueue"
)

func TestAStalledWriteHoldsUpNoOneAndWhatIsDroppedIsCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		log, queue := logqueue.Wrap(slog.New(slog.NewTextHandler(&out, nil)))
		if again, same := logqueue.Wrap(log); again != log || same != queue {
			t.Error("a second queue was stacked on the first")
		}
		queue.Begin()
		resume := make(chan struct{})
		queue.Add(func() { <-resume })
		synctest.Wait()
		for range 1007 {
			log.Info("line")
		}
		close(resume)
		queue.Flush(t.Context())
		if strings.Count(out.String(), "msg=line") != 1000 || !strings.HasSuffix(out.String(), "dropped=7\n") {
			t.Errorf("the log ends in %q", out.String()[out.Len()-100:])
		}
	})
}
