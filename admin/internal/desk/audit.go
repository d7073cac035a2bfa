package desk

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

const (
	outcomeDone    = "done"
	outcomeError   = "error"
	outcomeUnknown = "unknown"
)

var auditLog = sqldb.NewTable[auditRow]("audit_log")

type auditRow struct {
	ID       string `db:"id,key"`
	AtMillis int64  `db:"happened_at"`
	Actor    string `db:"actor"`
	Role     Role   `db:"role"`
	Via      Via    `db:"via"`
	Action   string `db:"action"`
	Subject  string `db:"subject"`
	Outcome  string `db:"outcome"`
	Before   string `db:"state_before"`
	After    string `db:"state_after"`
}

// AuditEntry is one change.
type AuditEntry struct {
	ID      string          `json:"id"`
	At      time.Time       `json:"at"`
	By      string          `json:"by"`
	Role    Role            `json:"role"`
	Via     Via             `json:"via"`
	Action  string          `json:"action"`
	Subject string          `json:"subject"`
	Outcome string          `json:"outcome" doc:"done; error, if it ended in one; or unknown, if it is under way or its process died."`
	Before  json.RawMessage `json:"before"`
	After   json.RawMessage `json:"after"`
}

// AuditFilter selects entries. An empty field selects all.
type AuditFilter struct {
	By      string `query:"by"`
	Action  string `query:"action" doc:"Such as order.paid."`
	Subject string `query:"subject" doc:"The id of an order, a campaign, a player and so on."`
	Page
}

// AuditPage is a part of the audit log, newest first.
type AuditPage struct {
	Entries    []AuditEntry `json:"entries"`
	NextCursor *string      `json:"next_cursor"`
}

// Audit reads the audit log.
func (d *Desk) Audit(ctx context.Context, actor Actor, filter AuditFilter) (AuditPage, error) {
	if err := actor.require(view); err != nil {
		return AuditPage{}, err
	}
	const afterAllIDs = "~"
	query, args := auditLog.Select()+" WHERE id < ?", []any{cmp.Or(filter.Cursor, afterAllIDs)}
	for _, c := range [][2]string{{"actor", filter.By}, {"action", filter.Action}, {"subject", filter.Subject}} {
		if c[1] != "" {
			query, args = query+" AND "+c[0]+" = ?", append(args, strings.ToValidUTF8(c[1], "?"))
		}
	}
	rows, next, err := readPage(filter.Page, func(r auditRow) string { return r.ID }, func(limit int) (rows []auditRow, err error) {
		err = d.db.SelectContext(ctx, &rows, query+" ORDER BY id DESC LIMIT ?", append(args, limit)...)
		return rows, err
	})
	return AuditPage{describeAll(rows, auditRow.describe), next}, err
}

func (r auditRow) describe() AuditEntry {
	return AuditEntry{
		r.ID, time.UnixMilli(r.AtMillis).UTC(), r.Actor, r.Role, r.Via, r.Action, r.Subject, r.Outcome,
		json.RawMessage(r.Before), json.RawMessage(r.After),
	}
}
