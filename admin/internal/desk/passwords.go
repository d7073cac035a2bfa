package desk

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/redrain/redrain/admin/internal/password"
	"github.com/redrain/redrain/internal/sqldb"
)

// PasswordReset asks for an account's new password.
type PasswordReset struct {
	Ref
	Password string `json:"password,omitempty" doc:"At least 10 characters. If it is left out, one is made."`
}

// ResetPassword sets a password, and ends the account's sign-ins.
func (d *Desk) ResetPassword(ctx context.Context, actor Actor, in PasswordReset) (Credentials, error) {
	fresh := Credentials{accountName(in.ID), cmp.Or(in.Password, rand.Text())}
	return fresh, d.setPassword(ctx, actor, controlAccess, fresh)
}

// ChangePassword sets the actor's own password, and ends all their sign-ins.
func (d *Desk) ChangePassword(ctx context.Context, actor Actor, current, next string) error {
	if err := actor.require(introduce); err != nil {
		return err
	}
	if _, err := d.Door().check(ctx, Credentials{actor.Name, current}); err != nil {
		return err
	}
	return d.setPassword(ctx, actor, introduce, Credentials{actor.Name, next})
}

func (d *Desk) setPassword(ctx context.Context, actor Actor, need permission, c Credentials) error {
	return d.record(ctx, actor, deed{need, "account.password", c.Name}, func() (effect, error) {
		if err := checkPassword(c.Password); err != nil {
			return effect{}, err
		}
		hash := password.Hash(c.Password)
		return effect{changed: true}, d.db.Write(ctx, func(tx *sqldb.Tx) error {
			row, err := signOutEverywhere(ctx, tx, c.Name)
			if err != nil {
				return err
			}
			row.Password = hash
			if err := accounts.Upsert(ctx, tx, row); err != nil {
				return err
			}
			return forgetGuesses(ctx, tx, c.Name)
		})
	})
}

// signOutEverywhere locks an account, and returns it.
func signOutEverywhere(ctx context.Context, tx *sqldb.Tx, name string) (accountRow, error) {
	found, err := accounts.Lock(ctx, tx, accountRow{Name: name})
	if err != nil || len(found) == 0 {
		return accountRow{}, cmp.Or(err, refuse(codeNotFound, "there is no account of that name"))
	}
	_, err = tx.ExecContext(ctx, "DELETE FROM admin_passes WHERE account = ?", name)
	return found[0], err
}
