package desk

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

// tokenPrefix lets people and scanners tell an admin token from a player's.
const tokenPrefix = "rra_"

var tokens = sqldb.NewTable[tokenRow]("admin_tokens")

type tokenRow struct {
	Name            string `db:"name,key"`
	Hash            string `db:"hash"`
	Role            Role   `db:"role"`
	Merchant        string `db:"merchant"`
	CreatedBy       string `db:"created_by"`
	CreatedAtMillis int64  `db:"created_at"`
}

// Token is all that is kept of a token.
type Token struct {
	Grant
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
}

// NewToken is a token with its secret, which cannot be had again.
type NewToken struct {
	Token
	Secret string `json:"token"`
}

// AddToken makes a token for the API.
func (d *Desk) AddToken(ctx context.Context, actor Actor, grant Grant) (NewToken, error) {
	secret := tokenPrefix + rand.Text()
	row := tokenRow{grant.Name, hashToken(secret), grant.Role, grant.Merchant, actor.Name, d.now().UnixMilli()}
	err := d.record(ctx, actor, deed{controlAccess, "token.add", grant.Name}, func() (effect, error) {
		if err := grant.checkForToken(); err != nil {
			return effect{}, err
		}
		return effect{true, nil, grant}, d.db.Write(ctx, func(tx *sqldb.Tx) error {
			found, err := tokens.Find(ctx, tx, row)
			if err != nil {
				return err
			}
			if len(found) > 0 {
				return refuse(codeNameTaken, "there is a token named %s; revoke it, or choose another name", grant.Name)
			}
			return tokens.Insert(ctx, tx, row)
		})
	})
	if err != nil {
		return NewToken{}, err
	}
	return NewToken{row.describe(), secret}, nil
}

func (g Grant) checkForToken() error {
	if !idPattern.MatchString(g.Name) || strings.HasPrefix(g.Name, tokenPrefix) {
		return invalid("name", "must be 1 to 64 letters, digits, - or _, and not start with %s", tokenPrefix)
	}
	return g.checkRole()
}

// TokenList holds the tokens that work.
type TokenList struct {
	Tokens []Token `json:"tokens"`
}

// Tokens lists the tokens that work, by name.
func (d *Desk) Tokens(ctx context.Context, actor Actor) (TokenList, error) {
	if err := actor.require(controlAccess); err != nil {
		return TokenList{}, err
	}
	var rows []tokenRow
	err := d.db.SelectContext(ctx, &rows, tokens.Select()+" ORDER BY name")
	return TokenList{describeAll(rows, tokenRow.describe)}, err
}

// RevokeToken ends a token at once, on every node.
func (d *Desk) RevokeToken(ctx context.Context, actor Actor, token Ref) (revoked Token, err error) {
	name := token.ID
	if strings.HasPrefix(name, tokenPrefix) {
		return Token{}, invalid("name", "must be the token's name, not the token itself") // which must stay out of the record
	}
	err = d.record(ctx, actor, deed{controlAccess, "token.revoke", name}, func() (effect, error) {
		err := d.db.Write(ctx, func(tx *sqldb.Tx) error {
			found, err := tokens.Lock(ctx, tx, tokenRow{Name: strings.ToValidUTF8(name, "?")})
			if err != nil {
				return err
			}
			if len(found) == 0 {
				return refuse(codeNotFound, "there is no token of that name")
			}
			revoked = found[0].describe()
			_, err = tx.ExecContext(ctx, "DELETE FROM admin_tokens WHERE name = ?", name)
			return err
		})
		return effect{true, revoked.Grant, nil}, err
	})
	return revoked, err
}

// bearerOf returns the actor that a token stands for.
func (d *Desk) bearerOf(ctx context.Context, secret string) (Actor, error) {
	var row tokenRow
	err := d.Door().lookUp(ctx, &row, tokens.Select()+" WHERE hash = ?", hashToken(secret))
	if errors.Is(err, sql.ErrNoRows) {
		return Actor{}, refuse(codeUnauthorized, "the token is unknown or has been revoked")
	}
	return Actor{row.Name, row.Role, row.Merchant, ViaAPI}, err
}

func hashToken(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func (r tokenRow) describe() Token {
	return Token{Grant{r.Name, r.Role, r.Merchant}, r.CreatedBy, time.UnixMilli(r.CreatedAtMillis).UTC()}
}
