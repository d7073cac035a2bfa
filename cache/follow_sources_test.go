package cache

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestASilentSourceHoldsUpNoStart(t *testing.T) {
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer silent.Close()
	f := &follower{Follow: Follow{Sources: []string{silent.URL, builder(t, newTextPart("a", "1.1"), "b").url}, Client: http.DefaultClient}}
	f.resume("")
	ctx, cancel := context.WithTimeout(t.Context(), longPoll)
	defer cancel()
	revision, err := f.Revision(ctx)
	must(t, err)
	if revision == (stamp{}).revision() || ctx.Err() != nil {
		t.Errorf("got %s after %v", revision, ctx.Err())
	}
}

func TestAFailedSourceIsNotAskedForEverySegment(t *testing.T) {
	var parts []Part
	for i := range 3 * fetchesAtOnce {
		parts = append(parts, newTextPart(string(rune('a'+i)), fmt.Sprint("1.", i)))
	}
	full, empty := serveCache(t, t.TempDir(), parts), builder(t, newTextPart("a", "0.0"), "b")
	full.refresh()
	o, _ := full.currentOffer()
	sizes := map[string]int64{}
	for _, segment := range o.Segments {
		sizes[segment.Hash] = segment.SizeBytes
	}
	f := &follower{Follow: Follow{Sources: []string{empty.url, full.url}, Client: http.DefaultClient}, partialDir: t.TempDir()}
	must(t, f.fetchAll(t.Context(), 0, sizes))
	if wasted := len(empty.asked()); wasted > fetchesAtOnce || len(full.asked()) != len(parts) {
		t.Errorf("the failed source was asked %d times, and the other %d", wasted, len(full.asked()))
	}
}
