package desk_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/redrain/redrain/admin/internal/desk"
)

func (d *office) refusedAs(err error, code, words string) {
	d.Helper()
	d.refused(err, words)
	if refusal, ok := desk.AsRefusal(err); !ok || refusal.Code != code {
		d.Fatalf("got %#v, want the refusal %s", err, code)
	}
}

func editOf(draft desk.DraftSummary, file string) desk.DraftEdit {
	return desk.DraftEdit{DraftVersion: desk.DraftVersion{Ref: desk.Ref{ID: draft.ID}, Version: draft.Version}, File: file}
}

func TestOneOfManySavesOfADraftWins(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		front, ctx := d.open(), t.Context()
		draft, err := front.AddDraft(ctx, ann, desk.NewDraft{File: "id: [ # 未完"})
		d.must(err)
		errs := make([]error, 4)
		var saves sync.WaitGroup
		for i := range errs {
			saves.Go(func() { _, errs[i] = front.SaveDraft(ctx, ann, editOf(draft, strings.Repeat("{", i+1))) })
		}
		saves.Wait()
		saved, err := front.Draft(ctx, ann, desk.Ref{ID: draft.ID})
		d.must(err)
		for i, err := range errs {
			if saved.File == strings.Repeat("{", i+1) {
				d.must(err)
			} else {
				d.refusedAs(err, "stale", "ann saved version 2")
			}
		}
		if len(saved.Problems) == 0 {
			t.Errorf("%q has no problems", saved.File)
		}
		d.refusedAs(second(front.DiscardDraft(ctx, ann, editOf(draft, "").DraftVersion)), "stale", "ann")
	})
}

func TestOnlyWhatWasReviewedIsPublished(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		front, ctx := d.open(), t.Context()
		d.apply()
		draft, err := front.AddDraft(ctx, ann, desk.NewDraft{From: "spring", File: strings.Replace(spring, "stock: 5", "stock: 6", 1)})
		d.must(err)
		ref := desk.Ref{ID: draft.ID}
		review := func() desk.DraftReview {
			r, err := front.ReviewDraft(ctx, ann, desk.DraftQuery{Ref: ref})
			d.must(err)
			return r
		}
		publish := func(r desk.DraftReview, overwrite bool) error {
			return second(front.PublishDraft(ctx, ann, desk.DraftApproval{Ref: ref, Digest: r.Digest, Overwrite: overwrite}))
		}
		for _, meanwhile := range []func(){
			func() { d.importStores("north", "south", "west") },
			func() {
				d.must(second(front.SaveDraft(ctx, ann, editOf(draft, strings.Replace(spring, "stock: 5", "stock: 7", 1)))))
			},
			func() { d.apply("name: Spring", "name: Theirs") },
		} {
			seen := review()
			meanwhile()
			d.refusedAs(publish(seen, true), "stale", "review it again")
		}
		last := review()
		if last.Overtaken == nil || last.Overtaken.Changes[0] != (desk.Change{Path: "name", Before: "Spring", After: "Theirs"}) {
			t.Fatalf("overtaken by %+v", last.Overtaken)
		}
		d.refusedAs(publish(last, false), "overtaken", "ann has published revision 2")
		d.must(publish(last, true))
		if stock := d.inForce().Campaign.Tasks[1].Drops[0].Stock; stock != 7 {
			t.Errorf("the stock is %d", stock)
		}
		d.refusedAs(publish(last, true), "not_found", "published")
	})
}

func TestATopUpIsMadeOnceAndObjectionsAreRefusals(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		front, ctx, ref := d.open(), t.Context(), desk.Ref{ID: "spring"}
		d.apply("stock: 900, budget: 1800, pace: even", "stock: 1, budget: 2")
		more := desk.TopUp{Ref: ref, Task: "rain", Prize: "cash", Stock: 2, BudgetMinor: 400, Approval: desk.Approval{DryRun: true}}
		review, err := front.TopUp(ctx, ann, more)
		d.must(err)
		more.Approval = desk.Approval{Digest: review.Digest}
		d.must(second(front.TopUp(ctx, ann, more)))
		d.refusedAs(second(front.TopUp(ctx, ann, more)), "stale", "review")
		d.win("rain", 3)

		d.refusedAs(second(front.RollBack(ctx, ann, desk.Rollback{Ref: ref, Approval: desk.Approval{DryRun: true}})), "edit_refused", "below the 3")
		for old, replacement := range map[string]string{"Asia/Shanghai": "UTC", "CNY": "USD", "[district, round]": "[round]"} {
			file := desk.CampaignFile{File: strings.Replace(spring, old, replacement, 1)}
			d.refusedAs(second(front.Apply(ctx, ann, file)), "edit_refused", "")
		}
		history, err := front.CampaignHistory(ctx, ann, desk.HistoryQuery{Ref: ref})
		d.must(err)
		if len(history.Revisions) != 2 || len(history.Revisions[0].Changes) != 2 || history.Next != 0 {
			t.Errorf("the history is %+v", history)
		}
	})
}

func TestSimulationsAreBounded(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		front, ctx := d.open(), t.Context()
		draft, err := front.AddDraft(ctx, ann, desk.NewDraft{File: strings.ReplaceAll(spring, "stores", "stalls")})
		d.must(err)
		crowd := desk.Crowd{Ref: desk.Ref{ID: draft.ID}, Players: 1 << 40}
		d.refusedAs(second(front.SimulateDraft(ctx, ann, crowd)), "invalid_request", "players must be")
		crowd.Players = 20
		result, err := front.SimulateDraft(ctx, ann, crowd)
		if err != nil || result.Report.Wins == 0 || len(result.MadeUpSets) != 1 {
			t.Errorf("got %d wins on %v: %v", result.Report.Wins, result.MadeUpSets, err)
		}
	})
}
