// Package auditlog has the page of the audit log.
package auditlog

import (
	"embed"
	"maps"
	"slices"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/admin/internal/console/page"
)

//go:embed templates
var templates embed.FS

// Add puts the page on the site.
func Add(site *page.Site) {
	site.AddTemplates(templates)
	site.Handle("GET /audit", action.Actor.MayView, showAudit)
}

type auditPage struct {
	Entries []audit.AuditEntry
	Actions page.Options
	Form    *page.Form
	Pager   page.Pager
}

func showAudit(v *page.Visit) error {
	f := v.Query()
	found, err := v.Audit.Entries(v.Ctx, v.Actor, audit.Filter{By: f.Get("by"), Action: f.Get("action"), Subject: f.Get("subject"), Page: f.Page()})
	if err != nil {
		return err
	}
	return v.Render("audit", auditPage{found.Entries, auditActions(v), f, f.Pager(found.NextCursor)})
}

// auditActions sorts by name, which groups the actions by what they act on.
func auditActions(v *page.Visit) page.Options {
	labels, pairs := action.Labels(), []string{"", v.T("All actions")}
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, name, v.Lookup(labels[name]))
	}
	return page.OptionsOf(pairs...)
}
