// Package admin is what operators do: through commands, the JSON API and the
// console alike. It checks who may do what, and keeps the audit log.
//
// This package holds only what the commands and a node need. The work is done
// in internal/desk, and the pages are in internal/console.
package admin

import (
	"context"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/internal/sqldb"
)

// Options are the stores that a Desk works on.
type Options = desk.Options

// Desk is the one place through which operators act. Each method that takes an
// [Actor] checks that they may do it, and leaves an entry in the audit log for
// what it changes. It is safe for concurrent use.
type Desk struct {
	commands
	whole *desk.Desk
}

// Schema describes the desk's own tables, for backups.
func Schema() sqldb.Schema { return desk.Schema() }

// Open brings the desk's own tables up to date.
func Open(ctx context.Context, o Options) (*Desk, error) {
	whole, err := desk.Open(ctx, o)
	if err != nil {
		return nil, err
	}
	return &Desk{whole, whole}, nil
}

// Close stops the checks and imports of uploads, and discards their files. The
// stores must still be open. It may be called again.
func (d *Desk) Close() { d.whole.Close() }

// SetUpKey returns a key with which the first owner can be made, or "" if there is an account.
func (d *Desk) SetUpKey(ctx context.Context) (string, error) { return d.whole.Door().SetUpKey(ctx) }

// Prune deletes the sessions and links that have expired, and forgets old failed sign-ins.
func (d *Desk) Prune(ctx context.Context) error { return d.whole.Door().Prune(ctx) }
