package node

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/lottery"
)

const maxReportedSets = 10

// heartbeat leaves this node's status where every node's console finds it.
func (n *Node) heartbeat(ctx context.Context, ledger *lottery.Ledger) error {
	status := n.cache.Status()
	lag, stale := n.collector.Lag()
	state := n.pressure.State()
	report := admin.NodeReport{
		Generation: int64(status.Generation), BuiltAt: status.BuiltAt.UTC(),
		CollectorLagMillis: lag.Milliseconds(), CollectorStale: stale, Sets: n.largestSets(),
		OverloadStep: state.Step.String(), OverloadBy: string(state.By),
	}
	for _, part := range status.Parts {
		report.Parts = append(report.Parts, admin.PartReport{
			Name: part.Name, Segments: part.Segments, SizeBytes: part.SizeBytes,
			Building: part.Building, Error: fmt.Sprintf("%.1000s", part.Error), FailingSince: part.FailingSince.UTC(),
		})
	}
	encoded, err := json.Marshal(report)
	if err != nil {
		return err
	}
	return ledger.Heartbeat(ctx, n.name, encoded)
}

// largestSets looks at those that campaigns use, since draws look up no others.
func (n *Node) largestSets() []admin.SetReport {
	sets := []admin.SetReport{}
	lease, ok := n.cache.Acquire()
	if !ok {
		return sets
	}
	defer lease.Release()
	for _, revision := range lease.View().Catalog.All() {
		for _, id := range revision.Campaign.Sets() {
			if s, ok := lease.View().Places.TableStats(id); ok {
				sets = append(sets, admin.SetReport{Set: id, Keys: s.Keys, PrefixLength: s.PrefixLength, Levels: s.Levels, LongestRange: s.LongestRange})
			}
		}
	}
	slices.SortFunc(sets, func(a, b admin.SetReport) int { return cmp.Or(cmp.Compare(b.Keys, a.Keys), cmp.Compare(a.Set, b.Set)) })
	sets = slices.Compact(sets)
	return sets[:min(len(sets), maxReportedSets)]
}
