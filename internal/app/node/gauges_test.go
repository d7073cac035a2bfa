package node_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

// scrapeAfterAWin returns the metrics ten minutes after a win of 2.50, which its receiver refuses.
func scrapeAfterAWin(t *testing.T, database string) string {
	receiver := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(receiver.Close)
	endpoint := lottery.Endpoint{Name: "default", URL: receiver.URL, Secrets: []string{"whsec_" + strings.Repeat("A", 32)}}
	n := apptest.Start(t, node.Settings{DatabaseURL: database, Endpoints: []lottery.Endpoint{endpoint}}).
		OpenTown("prizes:", "currency: CNY\nprizes:", "kind: item", "kind: cash, min: 2.50, max: 2.50", "stock: 3", "stock: 3, budget: 7.50")
	n.Draw("ann", "k", apptest.DrawA).Want(200, won)
	n.Draw("ann", "again", apptest.DrawA).Refused(409, "already_tried", "")
	n.SetTime("2027-02-01T11:40:00+08:00")
	n.Refresh()
	return fetch(t, n.URL+"/metrics", n.AdminToken(admin.Grant{Name: "scraper", Role: admin.Viewer}), 200)
}

func TestGaugesTellSpendAndWhatWaits(t *testing.T) {
	check := func(t *testing.T, metrics string) {
		for _, line := range []string{
			`redrain_ledger_up 1`, `redrain_serving 1`, `redrain_collector_lag_seconds 0`, `redrain_build_failing_seconds{part="places"} 0`,
			`redrain_generation_age_seconds 600`,
			`redrain_issued{campaign="spring",prize="card"} 1`, `redrain_stock{campaign="spring",prize="card"} 24`,
			`redrain_spent_minor{campaign="spring",currency="CNY"} 250`, `redrain_budget_minor{campaign="spring",currency="CNY"} 6000`,
			`redrain_oldest_order_seconds{campaign="spring",status="won"} 600`, `redrain_oldest_order_seconds{campaign="spring",status="paying"} 0`,
			`redrain_webhooks_pending{endpoint="default"} 1`, `redrain_oldest_webhook_seconds{endpoint="default"} 600`,
			`redrain_refusals_total{code="already_tried",route="/v1/draws"} 1`,
		} {
			if name := regexp.MustCompile(`^\w+`).FindString(line); !strings.Contains(metrics, "\n"+line+"\n") {
				t.Errorf("want %s, got %q", line, regexp.MustCompile(`(?m)^`+name+`.*`).FindAllString(metrics, -1))
			}
		}
	}
	t.Run("sqlite", func(t *testing.T) { check(t, scrapeAfterAWin(t, "")) })
	t.Run("mysql", func(t *testing.T) { check(t, scrapeAfterAWin(t, testrig.MySQLURL(t))) })
}

func TestTheManualAndTheAlertsNameTheRealMetrics(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile("../../../docs/" + name)
		apptest.Must(t, err)
		return string(text)
	}
	metrics, manual, alerts, runbook := scrapeAfterAWin(t, ""), read("on-call/monitoring.md"), read("examples/alerts.yml"), read("on-call/runbook.md")
	for _, name := range regexp.MustCompile(`redrain_\w+`).FindAllString(manual+alerts+runbook, -1) {
		if !regexp.MustCompile(`[\n ]` + name + `[ {]`).MatchString(metrics) {
			t.Errorf("the docs name %s, which is no metric", name)
		}
	}
	for _, match := range regexp.MustCompile(`# TYPE (redrain_\w+)`).FindAllStringSubmatch(metrics, -1) {
		if !strings.Contains(manual, "`"+match[1]+"`") {
			t.Errorf("monitoring.md lacks %s", match[1])
		}
	}
	for _, match := range regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(alerts, -1) {
		if !strings.Contains(runbook, "## "+match[1]+"\n") {
			t.Errorf("runbook.md lacks %s", match[1])
		}
	}
}
