package services_test

import (
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/poi"
)

func TestAPlanWarnsOfADayOverWeChatPaysQuotas(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		// Two districts and two rounds a day make four pools. A player has four rolls for each try.
		const (
			merchant = "on 2027-02-01 up to 60000.00 can be won through WeChat Pay, over the merchant's daily quota of 50000.00;"
			player   = "one player can win up to 2400.00 through WeChat Pay, over one user's daily quota of 2000.00;"
		)
		check := func(want string, replace ...string) {
			t.Helper()
			warnings := r.plan(append(replace, weChatSpring()...)...).Warnings
			if got := strings.Join(warnings, "\n"); len(warnings) != min(1, len(want)) || !strings.Contains(got, want) {
				t.Errorf("with %q the warnings are %q, want %q", replace, got, want)
			}
		}
		const drop, prize, task = "stock: 900, budget: 1800, pace: even", "name: Cash", "per: [district, round]"
		const large, long = "stock: 75, budget: 15000", "stock: 150, budget: 30000"

		check("", drop, "stock: 60, budget: 12000")
		check(merchant, drop, large)
		check("", drop, large, "min: 2, max: 2", "min: 200, max: 200")
		check("", drop, large, task, "per: [district]")
		check(merchant, drop, long, task, "per: [district]")
		check("", drop, long+", pace: even", task, "per: [district]")
		check("", drop, large+", pace: 10/h")
		check("", drop, large, prize, prize+", rate: 10/h")
		check("on 2027-02-02 up to", drop, large, task, task+", start: 2027-02-01 18:00")

		const tries = task + ", tries: 3"
		check(player, task, tries)
		check("", task, tries, prize, prize+", per_user_per_day: 10")
		check("", task, tries, prize, prize+", cooldown: 3h")
		check("", task, tries, "params:", "limits: {wins: 10}\nparams:")
		check("", task, tries, "params:", "limits: {wins_per_day: 6}\nparams:")
		check(player, task, tries, "params:", "limits: {wins_per_day: 6}\nparams:", "Asia/Shanghai", "UTC") // two of its days in one of Beijing's

		r.apply(append([]string{"id: spring", "id: other"}, weChatSpring()...)...)
		check("up to 52000.00 can be won through WeChat Pay, over the merchant's daily quota of 50000.00, with 4000.00 from other campaigns", drop, "stock: 60, budget: 12000")

		r.now = time.Date(2027, 2, 4, 0, 0, 0, 0, time.UTC)
		check("", drop, large, task, task+", end: 2027-02-03 00:00")
	})
}

// weChatSpring has spring pay 200.00 a win through WeChat Pay, five times in each pool.
func weChatSpring() []string {
	return []string{"min: 2, max: 2", "min: 200, max: 200, payout: wechat", "stock: 900, budget: 1800, pace: even", "stock: 5, budget: 1000"}
}

func TestAnotherCampaignsUnreadableRevisionIsOnlyAWarning(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		r.apply("id: spring", "id: other")
		r.must(second(r.stores.DB.ExecContext(t.Context(), "UPDATE campaign_revisions SET encoded = 'broken'")))
		boundaries := `{"type":"Feature","properties":{"id":"a"},"geometry":{"type":"Polygon","coordinates":[[[0,0],[1,0],[1,1],[0,0]]]}}`
		report, err := r.Places.ImportDistricts(t.Context(), ann, strings.NewReader(boundaries), poi.DistrictOptions{})
		r.must(err)
		for _, warnings := range [][]string{r.plan(weChatSpring()...).Warnings, report.Warnings} {
			if !strings.Contains(strings.Join(warnings, "\n"), "campaign other cannot be read") {
				t.Errorf("the warnings are %q", warnings)
			}
		}
	})
}
