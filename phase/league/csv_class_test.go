package league_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/director/director/phase/league"
)

func TestOneClassTypedInSeveralWaysStaysOneClass(t *testing.T) {
	l, err := league.Read(strings.NewReader("Number,Class\n1,Pro-Am\n2,pro am.\n3,Ｐｒｏ/Ａｍ\n4,A\n5,A+\n6,A-\n"), "entries.csv")
	if err != nil {
		t.Fatal(err)
	}
	var classes []string
	for _, e := range l.Entries {
		classes = append(classes, e.Class)
	}
	if want := []string{"Pro-Am", "Pro-Am", "Pro-Am", "A", "A+", "A-"}; !slices.Equal(classes, want) {
		t.Errorf("the classes are %q, want %q", classes, want)
	}
}
