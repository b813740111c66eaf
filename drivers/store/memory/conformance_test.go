package memory_test

import (
	"testing"

	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/drivers/store/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return memory.New() })
}
