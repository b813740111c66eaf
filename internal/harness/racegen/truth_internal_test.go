package racegen

import "testing"

func TestRingKeepsTheLatestInOrder(t *testing.T) {
	var r ring[int]
	const added = 2*truthLength + 5
	for i := range added {
		r.add(i)
	}
	list := r.list()
	if len(list) != truthLength {
		t.Fatalf("it holds %d items, want %d", len(list), truthLength)
	}
	for i, got := range list {
		if want := added - truthLength + i; got != want {
			t.Fatalf("item %d is %d, want %d", i, got, want)
		}
	}
}
