package lottery_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

// BenchmarkDraw shows what group commit gives: durable wins from one hot pool.
func BenchmarkDraw(b *testing.B) {
	for _, engine := range engines {
		for _, players := range []int{1, 32, 256} {
			b.Run(fmt.Sprintf("%s/waiting=%d", engine.name, players), func(b *testing.B) {
				r := newRig(b, engine.make(b), cards(1e9))
				b.ResetTimer()
				r.winMany(b.N, players, r.crowd)
			})
		}
	}
}

var engines = []struct {
	name string
	make func(testing.TB) testrig.Opener
}{{"sqlite", testrig.SQLite}, {"mysql", testrig.MySQL}}

// winMany makes n winning draws on one node, with some always waiting.
func (r *rig) winMany(n, waiting int, request func(int) lottery.Request) {
	var made atomic.Int64
	var group sync.WaitGroup
	for range waiting {
		group.Go(func() {
			for i := int(made.Add(1)); i <= n; i = int(made.Add(1)) {
				if result, err := r.nodes[0].Draw(r.Context(), request(i)); err != nil || result.Award == nil {
					r.Errorf("draw %d won nothing: %v", i, err)
					return
				}
			}
		})
	}
	group.Wait()
}
