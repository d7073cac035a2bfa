package services_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

func TestTheCostSpansAllDistrictsAndRounds(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		want := campaigns.Cost{Currency: "CNY", CashMinor: 3_600_000, PerSecond: new(3.5), Prizes: []campaigns.PrizeCost{
			{Prize: "cash", Kind: config.Cash, Pools: 20, Stock: 18_000, BudgetMinor: 3_600_000, PerSecond: new(0.5)},
			{Prize: "latte", Kind: config.Coupon, Pools: 2, Stock: 10, PerSecond: new(3.0), CodesShort: 10},
		}}
		if diff := cmp.Diff(want, r.plan().Cost); diff != "" {
			t.Error(diff)
		}
		for _, c := range []struct {
			old, replacement string
			want             *float64
		}{
			{", rate: 3/s", "", new(4.5)},
			{"pace: 2/s", "pace: 30/m", new(1.5)},
			{"district, round", "round", new(3.25)},
			{", pace: even", "", nil},
		} {
			if diff := cmp.Diff(c.want, r.plan(c.old, c.replacement).Cost.PerSecond); diff != "" {
				t.Errorf("the rate with %q for %q: %s", c.replacement, c.old, diff)
			}
		}
	})
}

func TestTheCostKeepsWhatRemovedPoolsHaveSpent(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		r.apply()
		r.win("rain", 3)
		check := func(want int64, replace ...string) {
			t.Helper()
			if got := r.plan(replace...).Cost.CashMinor; got != want {
				t.Errorf("with %q the cost is %d, want %d", replace, got, want)
			}
		}
		check(3_600_000)
		check(3_600_000, "id: rain", "id: rain, start: 2027-02-01 11:45")
		check(3_240_600, "id: rain", "id: rain, start: 2027-02-01 12:00")
		check(3_600_600, "id: rain", "id: hail")
		check(3_600_600, "id: cash", "id: gold", "prize: cash", "prize: gold")
		r.importStores("south")
		check(1_800_600)
	})
}

func TestTheShortfallOfCodesCountsWhatIsStillToBeWon(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		check := func(want int64, replace ...string) {
			t.Helper()
			if got := r.plan(replace...).Cost.Prizes[1].CodesShort; got != want {
				t.Errorf("%d codes short, want %d", got, want)
			}
		}
		r.apply("codes: imported, ", "")
		r.win("snow", 1)
		check(0, "codes: imported, ", "")
		check(9) // the one that is won has a generated code
		r.apply()
		_, err := r.stores.Ledger.ImportCodes(t.Context(), strings.NewReader("code\nAAAA-1\nAAAA-2\nAAAA-3\n"), lottery.CodeOptions{Campaign: "spring", Prize: "latte"})
		r.must(err)
		check(6)
		r.win("snow", 1)
		check(6)
		check(0, "stock: 5", "stock: 2")
	})
}
