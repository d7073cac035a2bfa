package places

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/campaigns"
)

// NamedDistrict is a boundary without its shape.
type NamedDistrict struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// DistrictFilter selects boundaries. The zero value selects all.
type DistrictFilter struct {
	Text   string `query:"q" doc:"Part of an id or a name, in any case."`
	Within string `query:"within" doc:"A district's id. It is listed with all that lie inside it."`
	Unused bool   `query:"unused" doc:"Only those that no campaign needs."`
}

// DistrictSearch asks for a page of the boundaries.
type DistrictSearch struct {
	DistrictFilter
	action.Page
}

// ListedDistrict is a boundary, where it lies, and what depends on it.
type ListedDistrict struct {
	NamedDistrict
	Parent string   `json:"parent,omitempty" doc:"The id of the smallest district around it."`
	Inner  int      `json:"inner" doc:"How many districts lie inside it, at any depth."`
	UsedBy []string `json:"used_by" doc:"The campaigns that have not ended, and list it or give it stock."`
}

// DistrictList is a page of boundaries, by id.
type DistrictList struct {
	Districts  []ListedDistrict `json:"districts"`
	Total      int              `json:"total" doc:"On all pages."`
	NextCursor *string          `json:"next_cursor"`
}

var listDistricts = action.Route("GET /districts", action.View, "Search the boundaries")

// Districts returns a page of the boundaries that a filter selects.
func (s *Service) Districts(ctx context.Context, actor action.Actor, in DistrictSearch) (list DistrictList, err error) {
	found, err := s.FindDistricts(ctx, actor, in.DistrictFilter)
	if err != nil {
		return list, err
	}
	skipped, err := in.Offset()
	if err != nil {
		return list, err
	}
	list.Total, found = len(found), found[min(skipped, len(found)):]
	cursorOf := func(last ListedDistrict) string {
		return strconv.Itoa(skipped + 1 + slices.IndexFunc(found, func(d ListedDistrict) bool { return d.ID == last.ID }))
	}
	list.Districts, list.NextCursor, err = action.ReadPage(in.Page, cursorOf, func(limit int) ([]ListedDistrict, error) {
		return found[:min(limit, len(found))], nil
	})
	return list, err
}

// FindDistricts returns all the boundaries that a filter selects.
func (s *Service) FindDistricts(ctx context.Context, actor action.Actor, filter DistrictFilter) ([]ListedDistrict, error) {
	if err := listDistricts.Check(actor); err != nil {
		return nil, err
	}
	atlas, err := s.outlines.current(ctx, s.places)
	if err != nil {
		return nil, err
	}
	revisions, _, err := s.published.WithArchived().Readable(ctx)
	if err != nil {
		return nil, err
	}
	usedBy, inner := map[string][]string{}, map[string]int{}
	for _, revision := range revisions {
		for _, id := range campaigns.NeedsOf(revision, s.now()).Districts {
			usedBy[id] = append(usedBy[id], revision.Campaign.ID)
		}
	}
	found, sought := []ListedDistrict{}, fold(filter.Text)
	for _, d := range atlas.Overview {
		around := atlas.Around(d.ID)
		for _, outer := range around {
			inner[outer]++
		}
		isWithin := filter.Within == "" || filter.Within == d.ID || slices.Contains(around, filter.Within)
		matches := strings.Contains(fold(d.Name), sought) || strings.Contains(fold(d.ID), sought)
		if isWithin && matches && (!filter.Unused || usedBy[d.ID] == nil) {
			found = append(found, ListedDistrict{NamedDistrict{d.ID, d.Name}, atlas.Parents()[d.ID], 0, append([]string{}, usedBy[d.ID]...)})
		}
	}
	for i := range found {
		found[i].Inner = inner[found[i].ID]
	}
	return found, nil
}

func fold(text string) string { return strings.ToLower(strings.TrimSpace(width.Fold.String(text))) }
