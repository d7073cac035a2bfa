// Package results says what each place and each district of a campaign has
// achieved: as a list, on a map, and in a file.
package results

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/counting"
)

// What a row stands for.
const (
	ByPOI      = "poi"
	ByDistrict = "district"
)

// Service counts results.
type Service struct {
	stores    action.Stores
	logger    *slog.Logger
	published *campaigns.Published
	counts    *counting.Cache[scope, *count]
}

// New returns the service. The caller closes it before the stores.
func New(stores action.Stores, published *campaigns.Published) *Service {
	return &Service{stores, stores.Logger, published, counting.New[scope, *count](countLimits)}
}

// Close ends a count that is under way. It may be called again.
func (s *Service) Close() { s.counts.Close() }

// Routes returns the service's part of the API.
func (s *Service) Routes() []action.Binding {
	return []action.Binding{
		action.Bind(listResults, s.Results),
		action.Bind(mapResults, s.mapOf),
		action.Bind(downloadResults, s.download),
	}
}

// Figures are what a place, a district or a campaign has achieved.
type Figures struct {
	Visits       int64 `json:"visits" doc:"Each player's first roll at a point in a round."`
	Draws        int64 `json:"draws" doc:"Wins and misses. Refusals and replays are not among them."`
	Wins         int64 `json:"wins"`
	AmountMinor  int64 `json:"amount" doc:"The cash that was won, in minor units, whatever has become of it."`
	Redeemed     int64 `json:"redeemed" doc:"Coupons that were won here, and stand redeemed anywhere."`
	RedeemedHere int64 `json:"redeemed_here" doc:"Coupons that stand redeemed at a till here, wherever they were won."`
}

func (f *Figures) add(more Figures) {
	*f = Figures{
		f.Visits + more.Visits, f.Draws + more.Draws, f.Wins + more.Wins,
		f.AmountMinor + more.AmountMinor, f.Redeemed + more.Redeemed, f.RedeemedHere + more.RedeemedHere,
	}
}

// Idle reports whether nothing at all has happened.
func (f Figures) Idle() bool { return f == Figures{} }

// Measures names the figures, as JSON does.
var Measures = []string{"visits", "draws", "wins", "amount", "redeemed", "redeemed_here"}

// Of returns one of the [Measures], and the visits for any other name.
func (f Figures) Of(measure string) int64 {
	switch measure {
	case "draws":
		return f.Draws
	case "wins":
		return f.Wins
	case "amount":
		return f.AmountMinor
	case "redeemed":
		return f.Redeemed
	case "redeemed_here":
		return f.RedeemedHere
	}
	return f.Visits
}

// ResultRow is one place, or one district.
type ResultRow struct {
	ID   string `json:"id" doc:"Empty for the draws that have no place, or no district."`
	Name string `json:"name" doc:"The id, if it has no name."`
	Figures
	Set          string `json:"set,omitempty" doc:"Of a place. Two sets may use one id."`
	District     string `json:"district,omitempty" doc:"The smallest that holds a place."`
	DistrictName string `json:"district_name,omitempty"`
	Gone         bool   `json:"gone,omitempty" doc:"The place has left its set."`
	Places       int64  `json:"places,omitempty" doc:"How many a district holds."`

	point geo.Point
	// words is what a search reads. It starts with the name, and so also sorts.
	words string
}

func (r *ResultRow) isPlace() bool { return r.Set != "" }

// Selection says which of a campaign's results are wanted.
type Selection struct {
	action.Ref
	By       string `query:"by" doc:"poi, which is the default, or district."`
	Task     string `query:"task" doc:"Count only this task."`
	District string `query:"district" doc:"Only this district, or its places."`
	Text     string `query:"q" doc:"Part of a name or an id, in any case."`
	Only     string `query:"only" choices:"idle active" doc:"idle, for rows in which nothing has happened, or active for the others."`
}

// check comes before the count, which may be long.
func (s *Service) check(ctx context.Context, in Selection) error {
	if err := cmp.Or(action.CheckChoice("by", in.By, ByPOI, ByDistrict), action.CheckChoice("only", in.Only, "idle", "active")); err != nil {
		return err
	}
	if in.Task == "" && in.ID != "" {
		return s.published.Check(ctx, in.ID)
	}
	revision, err := s.published.Get(ctx, in.ID)
	if err != nil {
		return err
	}
	if _, found := revision.Campaign.Task(in.Task); !found {
		return action.Refuse(action.CodeNotFound, "admin:no_task", "campaign %q has no task %.70q", in.ID, in.Task)
	}
	return nil
}

func (in Selection) scope() scope { return scope{in.ID, in.Task} }

// filter returns the test that a row must pass.
func (in Selection) filter() func(*ResultRow) bool {
	sought := strings.ToLower(strings.TrimSpace(in.Text))
	return func(r *ResultRow) bool {
		district := r.District
		if in.By == ByDistrict {
			district = r.ID
		}
		return (in.District == "" || in.District == district) && (in.Only == "" || r.Idle() == (in.Only == "idle")) && strings.Contains(r.words, sought)
	}
}

// rowsOf returns a new slice of shared rows, by id.
func (in Selection) rowsOf(c *count) []*ResultRow {
	rows, selects := c.places, in.filter()
	if in.By == ByDistrict {
		rows = c.districts
	}
	return slices.DeleteFunc(slices.Clone(rows), func(r *ResultRow) bool { return !selects(r) })
}

// ResultQuery asks for a page of results.
type ResultQuery struct {
	Selection
	Sort string `query:"sort" doc:"id, which is the default, name, or one of the figures. With - in front, the highest come first."`
	action.Page
}

// ResultPage is a part of a campaign's results.
type ResultPage struct {
	Rows       []ResultRow `json:"rows"`
	NextCursor *string     `json:"next_cursor"`
	Matches    int         `json:"matches" doc:"How many rows are selected, on all pages."`
	Total      Figures     `json:"total" doc:"Of those rows."`
	Unlisted   int64       `json:"unlisted" doc:"Places beyond the 250,000 that this list holds, the idle ones first. Districts and files have them all."`
	Counted
}

// Counted says when and how results were counted.
type Counted struct {
	AsOf        time.Time `json:"as_of" doc:"A first page is counted anew. Further ones keep to that count for at least a minute."`
	Currency    string    `json:"currency,omitempty"`
	Decimals    int       `json:"decimals" doc:"Of the currency."`
	Approximate bool      `json:"approximate" doc:"Misses go to Redis, so visits and draws are seconds behind, and a crash can lose those."`
}

var listResults = action.Route("GET /campaigns/{id}/results", action.View, "List what each place or district has achieved")

// Results lists what each place or district has achieved. A first page waits
// for a new count, however long that takes, unless it is for a [counting.Reader].
func (s *Service) Results(ctx context.Context, actor action.Actor, in ResultQuery) (page ResultPage, err error) {
	if err := listResults.Check(actor); err != nil {
		return page, err
	}
	column, highestFirst := strings.CutPrefix(in.Sort, "-")
	if err := cmp.Or(action.CheckChoice("sort", column, append([]string{"id", "name"}, Measures...)...), s.check(ctx, in.Selection)); err != nil {
		return page, err
	}
	skipped, err := in.Offset()
	if err != nil {
		return page, err
	}
	tolerance := counting.Exact(ctx, longestRest)
	if in.Cursor != "" {
		tolerance = followUp
	}
	var last int
	page.Rows, page.NextCursor, err = action.ReadPage(in.Page, func(ResultRow) string { return strconv.Itoa(last) }, func(limit int) ([]ResultRow, error) {
		c, err := s.sharedCount(ctx, in.scope(), tolerance)
		if err != nil {
			return nil, err
		}
		rows := in.rowsOf(c)
		page.summarize(c, in.By, rows)
		sortRows(rows, column, highestFirst)
		rows, last = rows[min(skipped, len(rows)):], skipped+limit-1
		return action.DescribeAll(rows[:min(limit, len(rows))], func(r *ResultRow) ResultRow { return *r }), nil
	})
	return page, err
}

func (p *ResultPage) summarize(c *count, by string, rows []*ResultRow) {
	if p.Counted, p.Matches = c.Counted, len(rows); by != ByDistrict {
		p.Unlisted = c.unlisted
	}
	for _, row := range rows {
		p.Total.add(row.Figures)
	}
}

// sortRows breaks ties by id, so that pages neither repeat nor skip a row.
func sortRows(rows []*ResultRow, column string, highestFirst bool) {
	slices.SortFunc(rows, func(a, b *ResultRow) (order int) {
		switch column {
		case "", "id":
			order = strings.Compare(a.ID, b.ID)
		case "name":
			order = strings.Compare(a.words, b.words)
		default:
			order = cmp.Compare(a.Of(column), b.Of(column))
		}
		if order == 0 {
			return cmp.Or(strings.Compare(a.ID, b.ID), strings.Compare(a.Set, b.Set))
		}
		if highestFirst {
			return -order
		}
		return order
	})
}
