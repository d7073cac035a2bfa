package desk_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/lottery"
)

func TestAPlanShowsWhatChangesAndPublishesNothing(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		d.plan()
		_, err := d.Published(t.Context(), "spring")
		d.refused(err, "none has been applied")
		d.apply()
		d.apply("name: Spring", `name: "Spring" # the same`)

		check := func(plan *desk.Plan, want ...desk.Change) {
			t.Helper()
			if diff := cmp.Diff(want, plan.Changes); diff != "" || plan.Unchanged() {
				t.Error(plan.Unchanged(), diff)
			}
		}
		check(d.plan("stock: 5", "stock: 7", "name: Cash", "name: Cash, per_user: 1", ", rate: 3/s", ""),
			desk.Change{Path: "prizes.cash.per_user", After: "1"},
			desk.Change{Path: "tasks.snow.drops.latte.stock", Before: "5", After: "7"},
			desk.Change{Path: "prizes.latte.rate", Before: "3/s"})
		if changes := d.plan("banner: old", "banner: [{id: a}]").Changes; len(changes) != 1 || changes[0].Path != "params" {
			t.Errorf("new params show as %v", changes)
		}
		d.importStores("north", "south", "west")
		check(d.plan(),
			desk.Change{Path: "tasks.rain.pools", Before: "districts: 2", After: "districts: 3, with west"},
			desk.Change{Path: "tasks.snow.pools", Before: "districts: 2", After: "districts: 3, with west"})
		if n := d.inForce().Number; n != 1 {
			t.Errorf("revision %d is in force, want 1", n)
		}
	})
}

func TestARollbackRestoresTermsButNoStockAndLiftsNoPause(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		d.apply()
		first := d.inForce()
		_, err := d.PlanRollback(t.Context(), "spring")
		d.refused(err, "no earlier revision")

		d.importStores("north", "south", "west")
		d.apply("stock: 900, budget: 1800", "stock: 1000, budget: 2000")
		d.win("rain", 2)
		_, err = d.Ledger.Pause(t.Context(), "spring", "rain")
		d.must(err)
		plan, err := d.PlanRollback(t.Context(), "spring")
		d.must(err)
		d.must(d.Publish(t.Context(), plan, "bo"))

		if now := d.inForce(); !now.SameTerms(first) || now.Number != 3 || now.Author != "bo" {
			t.Errorf("in force: %+v", now)
		}
		if cash := d.plan().Cost.Prizes[0]; cash.Issued != 2 || cash.SpentMinor != 400 {
			t.Errorf("after the rollback: %+v", cash)
		}
		if paused, err := d.Ledger.Paused(t.Context(), "spring"); err != nil || !slices.Equal(paused, []string{"rain"}) {
			t.Errorf("paused: %v (%v)", paused, err)
		}
	})
}

func TestDrawsSinceThePlanCanRefuseARollback(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		d.apply("stock: 900, budget: 1800", "stock: 1, budget: 2")
		d.apply()
		plan, err := d.PlanRollback(t.Context(), "spring")
		d.must(err)
		d.win("rain", 2)
		d.refused(d.Publish(t.Context(), plan, "bo"), "below the 2 already issued")
		_, err = d.PlanRollback(t.Context(), "spring")
		d.refused(err, "below the 2 already issued")

		// The refused revision was stored, but a later rollback passes it by.
		second := d.inForce()
		d.apply("stock: 5", "stock: 6")
		plan, err = d.PlanRollback(t.Context(), "spring")
		if err != nil || second.Number != 2 || !plan.Revision.SameTerms(second) {
			t.Errorf("the rollback does not lead to revision 2 (%v)", err)
		}
	})
}

func TestOfSeveralAppliesAtOnceOneWins(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		for round := range 2 { // a new campaign, and then an edit
			plans, errs := make([]*desk.Plan, 4), make([]error, 4)
			for i := range plans {
				plans[i] = d.plan("stock: 5", fmt.Sprint("stock: ", 10*round+i+1))
			}
			var operators sync.WaitGroup
			for i, plan := range plans {
				operators.Go(func() { errs[i] = d.Publish(t.Context(), plan, "ann") })
			}
			operators.Wait()
			winner := slices.Index(errs, nil)
			if winner < 0 || !d.inForce().SameTerms(plans[winner].Revision) {
				t.Fatalf("the winner is not in force: %v", errs)
			}
			for i, err := range errs {
				if i != winner && !errors.Is(err, lottery.ErrEditedMeanwhile) {
					t.Errorf("apply %d got %v", i, err)
				}
			}
		}
	})
}
