package audit

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
)

// Topic selects the entries about a subject whose action matches a pattern of SQL's LIKE.
type Topic struct{ Subject, Actions string }

// Redact removes an erased player from the entries of some topics. It reports whether any named them.
func (l *Log) Redact(ctx context.Context, topics []Topic, plan *lottery.Erasure) (changed bool, err error) {
	err = l.db.Write(ctx, func(tx *sqldb.Tx) error {
		var edited []auditRow
		for _, t := range topics {
			err := sqldb.Each(ctx, tx, func(row auditRow) error {
				if redacted := row.redacted(plan); redacted != row {
					edited = append(edited, redacted)
				}
				return nil
			}, auditLog.Select()+" WHERE subject = ? AND action LIKE ?", t.Subject, t.Actions)
			if err != nil {
				return err
			}
		}
		changed = len(edited) > 0
		return auditLog.Upsert(ctx, tx, edited...)
	})
	return changed, err
}

// remark matches the JSON fields that hold free text, where a player's id may appear.
var remark = regexp.MustCompile(`"(?:detail|\w*reason|parked|last_error)":"(?:[^"\\]|\\.)*"`)

func (r auditRow) redacted(plan *lottery.Erasure) auditRow {
	redactField := func(field string) string {
		name, quoted, _ := strings.Cut(field, ":")
		var text string
		if json.Unmarshal([]byte(quoted), &text) != nil {
			return field
		}
		redacted, _ := json.Marshal(plan.Redact(text)) // text always encodes
		return name + ":" + string(redacted)
	}
	r.Before, r.After = remark.ReplaceAllStringFunc(r.Before, redactField), remark.ReplaceAllStringFunc(r.After, redactField)
	if strings.HasPrefix(r.Action, "player.") {
		r.Subject = plan.Alias
	}
	return r
}
