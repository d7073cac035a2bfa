package services_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/payouts"
	"github.com/redrain/redrain/admin/internal/status"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
)

// report is a heartbeat of a node that is well, but for the changes.
func (r *rig) report(name string, change func(*status.NodeReport)) {
	report := status.NodeReport{Generation: 1, OverloadStep: "normal", OverloadBy: "load"}
	if change != nil {
		change(&report)
	}
	encoded, err := json.Marshal(report)
	r.must(err)
	r.must(r.stores.Ledger.Heartbeat(r.Context(), name, encoded))
}

// verdict gives it with the codes of the findings.
func (r *rig) verdict() string {
	all, err := r.Status.Status(r.Context(), ann)
	r.must(err)
	words := []string{string(all.Verdict)}
	for _, f := range all.Findings {
		if words = append(words, f.Code); f.Summary == "" || f.Advice == "" || !strings.HasPrefix(f.Link, "/admin/") || strings.Contains(f.Summary, "%!") {
			r.Errorf("a finding is incomplete: %+v", f)
		}
	}
	return strings.Join(words, " ")
}

func (r *rig) alter(statement string) {
	r.must(r.stores.DB.Write(r.Context(), func(tx *sqldb.Tx) error { return second(tx.ExecContext(r.Context(), statement)) }))
}

func TestTheVerdictFollowsTheNodes(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		same(r, "critical no_node", r.verdict())
		for want, change := range map[string]func(*status.NodeReport){
			"ok":                     nil,
			"warning node_starting":  func(n *status.NodeReport) { n.Generation = 0 },
			"warning counts_stale":   func(n *status.NodeReport) { n.CollectorStale = true },
			"critical build_failing": func(n *status.NodeReport) { n.Parts = []status.PartReport{{Error: "disk full"}} },
			"critical draws_failing": func(n *status.NodeReport) { n.DrawsFailedAt = r.now.Add(-time.Second) },
			"critical damaged_row": func(n *status.NodeReport) {
				n.DrawsFailedAt, n.DamageAt = r.now.Add(-time.Minute), r.now.Add(-time.Minute)
			},
			"warning certificate_expiring":  func(n *status.NodeReport) { n.HTTPS, n.CertificateExpires = true, r.now.AddDate(0, 0, 13) },
			"critical certificate_expiring": func(n *status.NodeReport) { n.HTTPS = true },
			"warning database_member_down":  func(n *status.NodeReport) { n.DatabaseMembers = []sqldb.MemberState{{State: sqldb.MemberDown}} },
			"ok database_member_limited":    func(n *status.NodeReport) { n.DatabaseMembers = []sqldb.MemberState{{State: sqldb.MemberReadOnly}} },
			"warning overloaded":            func(n *status.NodeReport) { n.OverloadStep = "older-counts" },
			"critical overload_fixed":       func(n *status.NodeReport) { n.OverloadStep, n.OverloadBy = "shed", "flag" },
		} {
			r.report("a", change)
			same(r, want, r.verdict())
		}

		r.report("a", nil)
		r.must(second(r.Status.SetOverload(t.Context(), ann, status.OverloadStep{Step: "shed"})))
		same(r, "critical overload_forced", r.verdict())
		r.report("a", func(n *status.NodeReport) { n.OverloadStep, n.OverloadBy = "shed", "operator" })
		r.must(second(r.Status.SetOverload(t.Context(), ann, status.OverloadStep{Step: "auto"})))
		same(r, "ok", r.verdict())

		for _, want := range []string{"warning node_silent", "ok node_silent"} {
			r.now = r.now.Add(40 * time.Minute)
			r.report("b", nil)
			same(r, want, r.verdict())
		}

		r.alter("ALTER TABLE members RENAME TO away")
		r.refused(second(r.Status.Status(t.Context(), ann)), "members")
		health, err := r.Status.Health(t.Context(), ann)
		r.must(err)
		same(r, "critical ledger_unread", fmt.Sprint(health.Verdict, " ", health.Findings[0].Code))
	})
}

func TestTheVerdictFollowsMoneyAndPutsTheWorstFirst(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		r.apply(`rounds: ["11:00-12:00", "19:00-21:00"]`, "", "per: [district, round], ", "", "stock: 900, budget: 1800, pace: even", "stock: 2, budget: 4")
		r.report("a", nil)
		r.win("rain", 2)
		same(r, "ok budget_nearly_spent", r.verdict()) // the events have no endpoint, and are no backlog
		r.must(second(r.Campaigns.Pause(t.Context(), ann, "spring", "")))
		same(r, "ok campaign_paused budget_nearly_spent", r.verdict())
		r.must(second(r.Payouts.HoldPayouts(t.Context(), ann, payouts.HoldRequest{Campaign: "spring", Reason: "audit"})))
		same(r, "warning payouts_held campaign_paused budget_nearly_spent", r.verdict())

		r.alter("UPDATE awards SET status = 'paying'")
		r.now = r.now.AddDate(0, 0, 9)
		r.report("a", nil)
		same(r, "warning payouts_held payout_stuck", r.verdict())
		r.alter("UPDATE campaign_revisions SET encoded = 'x'")
		same(r, "critical damaged_campaign payouts_held", r.verdict())

		// The pages from which one deals with the damage still open.
		list, err := r.Campaigns.ListCampaigns(t.Context(), ann, campaigns.CampaignFilter{})
		r.must(err)
		same(r, 1, list.Unreadable)
		r.must(second(r.Campaigns.Archive(t.Context(), ann, action.Ref{ID: "spring"})))
	})
}

func TestTheVerdictFollowsWebhooks(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		r.apply()
		r.report("a", nil)
		r.win("rain", 1)
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
		defer receiver.Close()
		ctx, stop := context.WithCancel(t.Context())
		var delivering sync.WaitGroup
		defer delivering.Wait()
		defer stop()
		delivering.Go(func() {
			endpoint := lottery.Endpoint{Name: "default", URL: receiver.URL, Secrets: []string{"whsec_" + strings.Repeat("A", 32)}}
			r.stores.Ledger.DeliverWebhooks(ctx, lottery.WebhookOptions{Endpoints: []lottery.Endpoint{endpoint}, Node: "a", Logger: slog.New(slog.DiscardHandler)})
		})
		for deadline := time.Now().Add(time.Minute); r.verdict() != "warning endpoint_failing" && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
		}
		same(r, "warning endpoint_failing", r.verdict())
		health, err := r.Status.Health(t.Context(), ann)
		r.must(err)
		same(r, "Webhooks to “default” are failing (HTTP 502 Bad Gateway). Events that wait: 1.", health.Findings[0].Summary)
		stop()
		delivering.Wait()

		for _, step := range [][2]string{
			{"UPDATE endpoints SET leased_until = 0", "ok endpoint_missing"},
			{"UPDATE events SET lane = 0", "critical endpoint_missing"},
			{"UPDATE endpoints SET node = 'a', leased_until = 9999999999999", "critical endpoint_failing"},
			{"UPDATE events SET lane = 1, sends = 0, happened_at = 1", "warning endpoint_behind"},
			{"UPDATE events SET lane = -1", "ok"},
			{"UPDATE events SET delivery = 'gave_up'", "warning events_given_up"},
			{"UPDATE endpoints SET off_at = 1", "warning endpoint_off events_given_up"},
		} {
			r.alter(step[0])
			same(r, step[1], r.verdict())
		}
	})
}
