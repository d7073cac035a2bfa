package console

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
)

// pager is the data of the template "pager": links, each empty where it leads nowhere.
type pager struct{ First, Next string }

// page returns the part of a list that a query asks for.
func (f *form) page() desk.Page { return desk.Page{Cursor: f.Get("cursor")} }

// pager keeps the query's filters.
func (f *form) pager(nextCursor *string) (p pager) {
	query := maps.Clone(f.Values)
	if query.Del("cursor"); f.Get("cursor") != "" {
		p.First = "?" + query.Encode()
	}
	if nextCursor != nil {
		query.Set("cursor", *nextCursor)
		p.Next = "?" + query.Encode()
	}
	return p
}

const entriesPerPage = 25

// searchEntries returns one page of the entries whose words hold what the form asks for.
func searchEntries[T any](f *form, all []T, words func(T) string) ([]T, pager) {
	sought := strings.ToLower(f.Get("q"))
	found := slices.DeleteFunc(slices.Clone(all), func(entry T) bool { return !strings.Contains(strings.ToLower(words(entry)), sought) })
	from := int(min(max(0, f.wholeNumber("cursor")), int64(len(found))))
	if to := from + entriesPerPage; to < len(found) {
		return found[from:to], f.pager(new(strconv.Itoa(to)))
	}
	return found[from:], f.pager(nil)
}
