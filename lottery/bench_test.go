package lottery_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

// BenchmarkDraw shows what group commit gives: durable wins from one hot pool.
func BenchmarkDraw(b *testing.B) {
	testrig.BenchmarkEngines(b, func(b *testing.B, newDatabase testrig.Engine) {
		for _, players := range []int{1, 32, 256} {
			b.Run(fmt.Sprintf("waiting=%d", players), func(b *testing.B) {
				r := newRig(b, newDatabase(b), cards(1e9))
				b.ResetTimer()
				r.winMany(b.N, players, r.stranger)
			})
		}
	})
}

// BenchmarkDrawsMostlyMissed compares the ledgers of a cluster, at a chance of one in ten.
func BenchmarkDrawsMostlyMissed(b *testing.B) {
	for _, ledger := range []string{"mysql", "redis"} {
		b.Run(ledger, func(b *testing.B) {
			r := newLedgerRig(b, ledger, strings.Replace(cards(1e9), "chance: 1", "chance: 0.1", 1))
			b.ResetTimer()
			r.drawMany(b.N, 256, r.stranger, func(lottery.Result) bool { return true })
		})
	}
}

// stranger makes a request with a random player and key, which land all over an index as real ones do.
func (r *rig) stranger(int) lottery.Request {
	request := r.request(rand.Text())
	request.Key = rand.Text()
	return request
}

// winMany makes n winning draws on one node, with some always waiting.
func (r *rig) winMany(n, waiting int, request func(int) lottery.Request) {
	r.drawMany(n, waiting, request, func(result lottery.Result) bool { return result.Award != nil })
}

func (r *rig) drawMany(n, waiting int, request func(int) lottery.Request, expected func(lottery.Result) bool) {
	var made atomic.Int64
	var group sync.WaitGroup
	for range waiting {
		group.Go(func() {
			for i := int(made.Add(1)); i <= n; i = int(made.Add(1)) {
				if result, err := r.nodes[0].Draw(r.Context(), request(i)); err != nil || !expected(result) {
					r.Errorf("draw %d gave %+v: %v", i, result, err)
					return
				}
			}
		})
	}
	group.Wait()
}
