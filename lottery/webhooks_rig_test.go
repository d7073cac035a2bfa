package lottery_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/redrain/redrain/lottery"
)

const (
	hookSecret    = "whsec_dGhlIGN1cnJlbnQgc2VjcmV0IG9mIHRoZSB0ZXN0cw=="
	oldHookSecret = "whsec_dGhlIHByZXZpb3VzIHNlY3JldCBvZiB0aGUgdGVzdHM="

	// hooked has a task for each prize, of the same name.
	hooked = `
merchants: [{id: cafe}]
prizes:
  - {id: paid, name: Cash, kind: cash, min: 10, max: 10, payout: webhook, collect_within: 24h}
  - {id: manual, kind: cash, min: 10, max: 10}
  - {id: latte, name: Latte, kind: coupon, merchant: cafe, endpoint: cafe, expires: 2027-02-06 00:00}
  - {id: card, kind: item}
tasks:
  - {id: paid, pois: stores, drops: [{prize: paid, chance: 1, stock: 1000, budget: 10000}]}
  - {id: manual, pois: stores, drops: [{prize: manual, chance: 1, stock: 100, budget: 1000}]}
  - {id: latte, pois: stores, drops: [{prize: latte, chance: 1, stock: 100}]}
  - {id: card, pois: stores, drops: [{prize: card, chance: 1, stock: 1000}]}`
)

// hook is one request that a receiver got.
type hook struct {
	id, body string
	Type     string
	Data     struct {
		ID, Prize string
		Attempt   int64
		Pay       bool
	}
}

// inbox is a receiver that verifies with the library, and checks that each id keeps its body.
type inbox struct {
	lottery.Endpoint
	mu    sync.Mutex
	hooks []hook
}

// inbox answers 200 unless answer says otherwise.
func (r *rig) inbox(answer func(hook, http.ResponseWriter, *http.Request)) *inbox {
	in := &inbox{}
	verifier, err := standardwebhooks.NewWebhook(hookSecret)
	r.must(err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return
		}
		h := hook{id: request.Header.Get("webhook-id"), body: string(body)}
		if verifier.Verify(body, request.Header) != nil || json.Unmarshal(body, &h) != nil {
			r.Errorf("%s is no signed JSON: %v", body, request.Header)
		}
		in.mu.Lock()
		if slices.ContainsFunc(in.hooks, func(first hook) bool { return first.id == h.id && first.body != h.body }) {
			r.Errorf("%s changed its body to %s", h.id, body)
		}
		in.hooks = append(in.hooks, h)
		in.mu.Unlock()
		if answer != nil {
			answer(h, w, request)
		}
	}))
	r.Cleanup(server.Close)
	in.Endpoint = lottery.Endpoint{Name: "default", URL: server.URL, Secrets: []string{oldHookSecret, hookSecret}}
	return in
}

func (in *inbox) got() []hook {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.hooks)
}

// deliverer is one node's DeliverWebhooks, and its log.
type deliverer struct {
	stop func()
	mu   sync.Mutex
	log  strings.Builder
}

func (d *deliverer) Write(line []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.log.Write(line)
}

func (d *deliverer) logged(words string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return strings.Contains(d.log.String(), words)
}

func (r *rig) deliver(node int, endpoints ...lottery.Endpoint) *deliverer {
	ctx, cancel := context.WithCancel(r.Context())
	var running sync.WaitGroup
	d := &deliverer{stop: func() { cancel(); running.Wait() }}
	options := lottery.WebhookOptions{Endpoints: endpoints, Node: fmt.Sprint("node", node), Logger: slog.New(slog.NewTextHandler(d, nil))}
	running.Go(func() { r.nodes[node].DeliverWebhooks(ctx, options) })
	r.Cleanup(d.stop)
	return d
}

func (r *rig) winHooked(prize string, n int) (ids []string) {
	r.Helper()
	for _, o := range r.race(n, func(i int) lottery.Request { return r.requestIn(prize, r.crowd(i).Player) })[prize] {
		ids = append(ids, o.ID)
	}
	if len(ids) != n {
		r.Fatalf("won %d of %d", len(ids), n)
	}
	return ids
}

func (r *rig) until(what string, done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("waited in vain for %s", what)
		}
	}
}

// untilEvents waits for exactly n events to meet a condition in SQL.
func (r *rig) untilEvents(n int64, where string) {
	r.Helper()
	r.until(fmt.Sprint(n, " events with ", where), func() bool { return r.number("SELECT COUNT(*) FROM events WHERE "+where) == n })
}

func (r *rig) firstEvent(award string) lottery.Event {
	r.Helper()
	order, err := r.node().Order(r.Context(), award)
	r.must(err)
	return order.Events[0]
}

func (r *rig) replays(replay lottery.Replay, want int64) {
	r.Helper()
	if count, err := r.node().ReplayWebhooks(r.Context(), replay); err != nil || count != want {
		r.Fatalf("%+v replayed %d (%v), want %d", replay, count, err, want)
	}
}

func (r *rig) backlog(want ...lottery.EndpointBacklog) {
	r.Helper()
	got, err := r.node().Backlog(r.Context())
	if err != nil || !slices.Equal(got, want) {
		r.Fatalf("the backlog is %+v (%v), want %+v", got, err, want)
	}
}

func wantHooks(t *testing.T, in *inbox, n int) []hook {
	t.Helper()
	got := in.got()
	if len(got) != n {
		t.Fatalf("the receiver got %d requests, want %d: %v", len(got), n, got)
	}
	return got
}
