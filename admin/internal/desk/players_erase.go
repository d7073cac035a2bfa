package desk

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
)

// Erased says what erasing a player has left.
type Erased struct {
	Changed bool   `json:"changed" doc:"False if nothing was known of the player."`
	Awards  int    `json:"awards" doc:"How many stay in the books, under the alias."`
	Alias   string `json:"alias,omitempty" doc:"The id that has taken the player's place."`
}

// Erase removes a player from the ledger, Redis and the audit log, for good.
// Its own entry names only the alias.
func (d *Desk) Erase(ctx context.Context, actor Actor, in PlayerRef) (erased Erased, err error) {
	if err := cmp.Or(actor.require(operate), checkPlayerID(in.User)); err != nil {
		return Erased{}, err
	}
	plan, err := d.ledger.PlanErasure(ctx, in.User)
	if err != nil {
		return Erased{}, err
	}
	err = d.record(ctx, actor, deed{operate, "player.erase", plan.Alias}, func() (effect, error) {
		// The log comes first: afterwards nothing leads from the player to their orders.
		mentioned, err := d.redactLog(ctx, in.User, plan)
		if err != nil {
			return effect{}, err
		}
		done, err := d.ledger.Erase(ctx, in.User, plan.Alias)
		if err == nil && (mentioned || done.Known) {
			erased = Erased{true, len(done.Awards), plan.Alias}
		}
		return effect{erased.Changed, nil, map[string]int{"awards": erased.Awards}}, err
	})
	return erased, err
}

// redactLog covers the player's blocks, their orders, and the reasons for holds.
func (d *Desk) redactLog(ctx context.Context, player string, plan *lottery.Erasure) (changed bool, err error) {
	published, err := d.ledger.Published(ctx)
	if err != nil {
		return false, err
	}
	// A subject alone is not enough: a player's id may also be a campaign's or an account's.
	type topic struct{ subject, actions string }
	topics := []topic{{player, "player.%block"}, {"*", "payouts.%"}}
	for campaign := range published {
		topics = append(topics, topic{campaign, "payouts.%"})
	}
	for _, award := range plan.Awards {
		topics = append(topics, topic{award.ID, "%"})
	}
	err = d.db.Write(ctx, func(tx *sqldb.Tx) error {
		var edited []auditRow
		for _, t := range topics {
			err := sqldb.Each(ctx, tx, func(row auditRow) error {
				if redacted := row.redacted(plan); redacted != row {
					edited = append(edited, redacted)
				}
				return nil
			}, auditLog.Select()+" WHERE subject = ? AND action LIKE ?", t.subject, t.actions)
			if err != nil {
				return err
			}
		}
		changed = len(edited) > 0
		return auditLog.Upsert(ctx, tx, edited...)
	})
	return changed, err
}

// remark finds the fields of a state that hold people's or providers' own words.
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
