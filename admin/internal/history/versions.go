package history

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/config"
)

// Version is what a publication was for.
type Version struct {
	Revision int64 `json:"revision"`
	Restored int64 `json:"restored,omitempty" doc:"Of a rollback: the revision whose terms it brought back."`
	// TopUp is worked out from the changes, since the log records a top-up as any other publication.
	TopUp *TopUp `json:"top_up,omitempty" doc:"Set if nothing changed but one drop's stock or budget, and neither fell."`
}

// TopUp is what was added to each pool of one drop, before its weight.
type TopUp struct {
	Task        string `json:"task"`
	Prize       string `json:"prize"`
	Stock       int64  `json:"stock"`
	BudgetMinor int64  `json:"budget" doc:"In minor units."`

	terms *config.Revision
}

var stockOrBudget = regexp.MustCompile(`^settings\.tasks\.([^.]+)\.drops\.([^.]+)\.(?:stock|budget)$`)

// classify tells a rollback or a top-up from other versions, and remembers the answer.
func (f *facts) classify(number int64) Version {
	if f.version != nil {
		return *f.version
	}
	f.version = &Version{Revision: number}
	if f.entry.Action != rollBack {
		f.version.TopUp = f.topUp(number)
	} else if undone, err := f.stores.Campaigns.Revision(f.ctx, f.campaign, f.before.number("revision")); err == nil {
		f.version.Restored = undone.Base
	}
	return *f.version
}

// topUp returns nil for any other change. It reads the revision only if the changed settings are those of one drop.
func (f *facts) topUp(number int64) *TopUp {
	var added TopUp
	for path := range f.after {
		if !strings.HasPrefix(path, "settings.") {
			continue
		}
		drop := stockOrBudget.FindStringSubmatch(path)
		if drop == nil || added.Task != "" && (added.Task != drop[1] || added.Prize != drop[2]) {
			return nil
		}
		added.Task, added.Prize = drop[1], drop[2]
	}
	if added.Task == "" {
		return nil
	}
	var err error
	if added.terms, err = f.stores.Campaigns.Revision(f.ctx, f.campaign, number); err != nil {
		return nil
	}
	drop := "settings.tasks." + added.Task + ".drops." + added.Prize + "."
	budget := func(s state) int64 {
		minor, _ := added.terms.Campaign.Currency.ParseAmount(s.text(drop + "budget")) // one that has not changed is absent
		return minor
	}
	added.Stock, added.BudgetMinor = f.after.number(drop+"stock")-f.before.number(drop+"stock"), budget(f.after)-budget(f.before)
	if added.Stock < 0 || added.BudgetMinor < 0 || added.Stock+added.BudgetMinor == 0 {
		return nil
	}
	return &added
}

// nameVersion gives the sentences of a publication their values. The number leads to its place in the history.
func (f *facts) nameVersion(v Version) {
	if _, ok := f.named["revision"]; !ok {
		from := timelineCursor{revision: v.Revision, beforeEntry: f.entry.ID + "_"} // which sorts just after the id
		f.named["revision"] = Part{Text: strconv.FormatInt(v.Revision, 10), Link: fmt.Sprintf("/campaigns/%s/history?cursor=%s", f.campaign, from)}
	}
	if v.Restored > 0 {
		f.named["restored"] = Part{Text: strconv.FormatInt(v.Restored, 10)}
	}
	if v.TopUp == nil {
		return
	}
	terms := v.TopUp.terms
	task, hasTask := terms.Campaign.Task(v.TopUp.Task)
	prize, hasPrize := terms.Campaign.Prize(v.TopUp.Prize)
	if !hasTask || !hasPrize {
		return
	}
	f.named["task"], f.named["prize"] = Part{Text: task.Name}, Part{Text: prize.Name}
	if v.TopUp.Stock > 0 {
		f.named["stock"] = Part{Text: grouped(v.TopUp.Stock)}
	}
	if v.TopUp.BudgetMinor > 0 {
		f.named["budget"] = Part{Text: action.Money(v.TopUp.BudgetMinor, terms.Campaign.Currency.Code, terms.Campaign.Currency.Decimals)}
	}
	// The figures hold for each pool, so without this a top-up would read as far cheaper than it is.
	switch pools, shares := terms.Pools(task), terms.Shares(task); {
	case shares != pools:
		f.named["shares"] = Part{Text: grouped(shares)}
	case pools > 1:
		f.named["pools"] = Part{Text: grouped(pools)}
	}
}
