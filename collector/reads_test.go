package collector

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redrain/redrain/config"
)

// crowdOf returns the layout of 400 small campaigns, and of one called large.
func crowdOf(t *testing.T) *Layout {
	small := newRig(t, time.Now, spring).layout.catalog.All()[0]
	copyAs := func(id string) *config.Revision {
		revision, campaign := *small, *small.Campaign
		campaign.ID, revision.Campaign = id, &campaign
		return &revision
	}
	large := copyAs("large")
	large.Districts = map[string][]string{"rain": append(make([]string, manyPools), "east")}
	revisions := []*config.Revision{large}
	for i := range 400 {
		revisions = append(revisions, copyAs(fmt.Sprint("c", i)))
	}
	return NewLayout(config.NewCatalog(revisions...), twoDistricts{}, nil)
}

func TestASlowOrDamagedCampaignHoldsUpNoOther(t *testing.T) {
	for name, c := range map[string]struct {
		troubled string
		takes    time.Duration
		stale    bool
	}{"slow": {"large", 2500 * time.Millisecond, false}, "silent": {"large", time.Hour, true}, "damaged": {"c7", 0, true}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				time.Sleep(time.Hour)
				layout := crowdOf(t)
				var reads atomic.Int64
				read := func(ctx context.Context, rounds map[string]int64) (all map[string]Counters, err error) {
					reads.Add(1)
					all = map[string]Counters{}
					for id := range rounds {
						all[id] = Counters{Issued: map[config.Pool]int64{lattes(): 30}}
					}
					if _, asked := rounds[c.troubled]; asked {
						select {
						case <-time.After(c.takes):
						case <-ctx.Done():
						}
						if c.stale {
							delete(all, c.troubled)
							err = errors.New("trouble")
						}
					}
					return all, err
				}
				collector := New(Options{ReadMany: read, Layout: func() *Layout { return layout }, Now: time.Now, Logger: slog.New(slog.DiscardHandler)})
				go collector.Run(t.Context())
				time.Sleep(slowReadWait)
				for range 100 {
					time.Sleep(99 * time.Millisecond)
					if got := collector.snapshot.Load().freshnessOf("c8"); got.stale || time.Since(got.asOf) >= 2*time.Second {
						t.Fatalf("at %s a sound campaign's counts are %+v", time.Now().UTC(), got)
					}
				}
				for campaign, want := range map[string]bool{"c8": false, c.troubled: c.stale, "": c.stale} {
					if body := string(collector.Board(layout).DistrictOf(campaign, "east", "").Body); !strings.Contains(body, fmt.Sprint(`"stale":`, want)) {
						t.Errorf("for %q, want stale to be %t in …%s", campaign, want, body[len(body)-60:])
					}
				}
				if body := string(collector.Board(layout).DistrictOf(c.troubled, "east", "").Body); strings.Contains(body, `"remaining":70`) == c.stale {
					t.Errorf("the troubled campaign has %s", body)
				}
				if reads.Load() > 2*11 {
					t.Errorf("%d reads, want at most two a second", reads.Load())
				}
			})
		})
	}
}
