package services_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/lottery"
)

var bo = action.Actor{Name: "bo", Role: action.Operator, Via: action.ViaCommand}

func TestAPlanShowsWhatChangesAndPublishesNothing(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		r.plan()
		_, err := r.Campaigns.Terms(t.Context(), ann, action.Ref{ID: "spring"})
		r.refused(err, "none has been applied")
		r.apply()
		r.apply("name: Spring", `name: "Spring" # the same`)

		check := func(plan *campaigns.Plan, want ...campaigns.Change) {
			t.Helper()
			if diff := cmp.Diff(want, plan.Changes); diff != "" || plan.Unchanged() {
				t.Error(plan.Unchanged(), diff)
			}
		}
		check(r.plan("stock: 5", "stock: 7", "name: Cash", "name: Cash, per_user: 1", ", rate: 3/s", ""),
			campaigns.Change{Path: "prizes.cash.per_user", After: "1"},
			campaigns.Change{Path: "tasks.snow.drops.latte.stock", Before: "5", After: "7"},
			campaigns.Change{Path: "prizes.latte.rate", Before: "3/s"})
		if changes := r.plan("banner: old", "banner: [{id: a}]").Changes; len(changes) != 1 || changes[0].Path != "params" {
			t.Errorf("new params show as %v", changes)
		}
		r.importStores("north", "south", "west")
		check(r.plan(),
			campaigns.Change{Path: "tasks.rain.pools", Before: "districts: 2", After: "districts: 3, with west"},
			campaigns.Change{Path: "tasks.snow.pools", Before: "districts: 2", After: "districts: 3, with west"})
		if n := r.inForce().Number; n != 1 {
			t.Errorf("revision %d is in force, want 1", n)
		}
	})
}

func TestARollbackRestoresTermsButNoStockAndLiftsNoPause(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		r.apply()
		first := r.inForce()
		_, err := r.Campaigns.PlanRollback(t.Context(), ann, "spring")
		r.refused(err, "no earlier revision")

		r.importStores("north", "south", "west")
		r.apply("stock: 900, budget: 1800", "stock: 1000, budget: 2000")
		r.win("rain", 2)
		_, err = r.stores.Ledger.Pause(t.Context(), "spring", "rain")
		r.must(err)
		plan, err := r.Campaigns.PlanRollback(t.Context(), ann, "spring")
		r.must(err)
		r.must(r.Campaigns.Publish(t.Context(), bo, plan))

		if now := r.inForce(); !now.SameTerms(first) || now.Number != 3 || now.Author != "bo" {
			t.Errorf("in force: %+v", now)
		}
		if cash := r.plan().Cost.Prizes[0]; cash.Issued != 2 || cash.SpentMinor != 400 {
			t.Errorf("after the rollback: %+v", cash)
		}
		if paused, err := r.stores.Ledger.Paused(t.Context(), "spring"); err != nil || !slices.Equal(paused, []string{"rain"}) {
			t.Errorf("paused: %v (%v)", paused, err)
		}
	})
}

func TestDrawsSinceThePlanCanRefuseARollback(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		r.apply("stock: 900, budget: 1800", "stock: 1, budget: 2")
		r.apply()
		plan, err := r.Campaigns.PlanRollback(t.Context(), ann, "spring")
		r.must(err)
		r.win("rain", 2)
		r.refused(r.Campaigns.Publish(t.Context(), bo, plan), "below the 2 already issued")
		_, err = r.Campaigns.PlanRollback(t.Context(), ann, "spring")
		r.refused(err, "below the 2 already issued")

		// The refused revision was stored, but a later rollback passes it by.
		second := r.inForce()
		r.apply("stock: 5", "stock: 6")
		plan, err = r.Campaigns.PlanRollback(t.Context(), ann, "spring")
		if err != nil || second.Number != 2 || !plan.Revision.SameTerms(second) {
			t.Errorf("the rollback does not lead to revision 2 (%v)", err)
		}
	})
}

func TestOfSeveralAppliesAtOnceOneWins(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		for round := range 2 { // a new campaign, and then an edit
			plans, errs := make([]*campaigns.Plan, 4), make([]error, 4)
			for i := range plans {
				plans[i] = r.plan("stock: 5", fmt.Sprint("stock: ", 10*round+i+1))
			}
			var operators sync.WaitGroup
			for i, plan := range plans {
				operators.Go(func() { errs[i] = r.Campaigns.Publish(t.Context(), ann, plan) })
			}
			operators.Wait()
			winner := slices.Index(errs, nil)
			if winner < 0 || !r.inForce().SameTerms(plans[winner].Revision) {
				t.Fatalf("the winner is not in force: %v", errs)
			}
			for i, err := range errs {
				if i != winner && (!action.IsRefusal(err, campaigns.CodeStale) || !strings.Contains(err.Error(), lottery.ErrEditedMeanwhile.Error())) {
					t.Errorf("apply %d got %v", i, err)
				}
			}
		}
	})
}
