package node

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/lottery"
)

const maxReportedSets = 10

// reportStart replaces the report from before the node had caught up, which Status would tell as a fault.
func (n *Node) reportStart(ctx context.Context, ledger *lottery.Ledger) {
	ctx, cancel := context.WithTimeout(ctx, reportInterval)
	defer cancel()
	_ = n.heartbeat(ctx, ledger) // the next regular report logs a failure
}

// heartbeat stores this node's status, for the console of every node.
func (n *Node) heartbeat(ctx context.Context, ledger *lottery.Ledger) error {
	n.reporting.Lock()
	defer n.reporting.Unlock()
	status := n.cache.Status()
	lag, stale := n.collector.Lag()
	state := n.pressure.State()
	report := admin.NodeReport{
		Generation: int64(status.Generation), BuiltAt: status.BuiltAt.UTC(),
		CollectorLagMillis: lag.Milliseconds(), CollectorStale: stale, Sets: n.largestSets(),
		OverloadStep: state.Step.String(), OverloadBy: string(state.By),
	}
	failures := ledger.DrawFailures()
	report.DrawsFailedAt, report.DamageAt, report.DamagedCampaign = failures.CommitAt.UTC(), failures.DamageAt.UTC(), fmt.Sprintf("%.64s", failures.Campaign)
	if stores := n.stores.Load(); stores != nil {
		if member := stores.ledgerDB.Member(); member != n.member {
			n.member, n.memberSince = member, n.settings.Now().UTC()
		}
		report.DatabaseMember, report.DatabaseMemberSince, report.DatabaseMembers = n.member, n.memberSince, stores.ledgerDB.Members()
	}
	if source := n.settings.Certificate; source != nil {
		report.HTTPS, report.CertificateExpires = true, source.Expires().UTC()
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

// largestSets considers only the sets that campaigns use, since draws look up no others.
func (n *Node) largestSets() []admin.SetReport {
	sets := []admin.SetReport{}
	n.inView(func(view *api.View) {
		for _, revision := range view.Listed.All() {
			for _, id := range revision.Campaign.Sets() {
				if s, ok := view.Places.TableStats(id); ok {
					sets = append(sets, admin.SetReport{Set: id, Keys: s.Keys, PrefixLength: s.PrefixLength, Levels: s.Levels, LongestRange: s.LongestRange})
				}
			}
		}
	})
	slices.SortFunc(sets, func(a, b admin.SetReport) int { return cmp.Or(cmp.Compare(b.Keys, a.Keys), cmp.Compare(a.Set, b.Set)) })
	sets = slices.Compact(sets)
	return sets[:min(len(sets), maxReportedSets)]
}
