package console

import (
	"maps"

	"github.com/redrain/redrain/admin"
)

// pager is the data of the template "pager": links, each empty where it leads nowhere.
type pager struct{ First, Next string }

// page returns the part of a list that a query asks for.
func (f *form) page() admin.Page { return admin.Page{Cursor: f.Get("cursor")} }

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
