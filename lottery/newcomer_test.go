package lottery_test

import (
	"sync"
	"testing"
	"time"

	"github.com/redrain/redrain/lottery"
)

// A new player has no row to lock. Their key, resent to a second node, must
// not be refused there because of the very win that it has just brought.
func TestAFirstDrawResentMidwayGetsItsWin(t *testing.T) {
	conform(t, cards(1), func(t *testing.T, r *rig) {
		request, original := r.request("ann"), make(chan outcome, 1)
		// A batch reads the clock after the key, and before tries and stock.
		overtake := sync.OnceFunc(func() {
			done := make(chan struct{})
			go func() { original <- r.send(request); close(done) }()
			select {
			case <-done:
			case <-time.After(500 * time.Millisecond): // the database makes it wait, which is as good
			}
		})
		slow, err := lottery.Open(t.Context(), r.open(), lottery.Options{Now: func() time.Time { overtake(); return r.now() }})
		r.must(err)
		defer slow.Close()
		resent, err := slow.Draw(t.Context(), request)
		if first := <-original; err != nil || first.word != "card" || resent.ID != first.ID {
			t.Errorf("one key got %s %s, and %q (%v)", first.word, first.ID, resent.ID, err)
		}
	})
}
