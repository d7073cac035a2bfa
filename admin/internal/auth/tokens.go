package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/internal/ident"
	"github.com/redrain/redrain/internal/sqldb"
)

// TokenPrefix lets people and scanners tell an admin token from a player's.
const TokenPrefix = "rra_"

var tokens = sqldb.NewTable[tokenRow]("admin_tokens")

type tokenRow struct {
	Name            string      `db:"name,key"`
	Hash            string      `db:"hash"`
	Role            action.Role `db:"role"`
	Merchant        string      `db:"merchant"`
	Store           string      `db:"store"`
	CreatedBy       string      `db:"created_by"`
	CreatedAtMillis int64       `db:"created_at"`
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
	Secret  string `json:"token"`
	Warning string `json:"warning,omitempty" doc:"Says so if no published campaign has a clerk's merchant."`
}

// TokenList holds the tokens that work.
type TokenList struct {
	Tokens []Token `json:"tokens"`
}

var listTokens = action.Route("GET /tokens", action.ControlAccess, "List the tokens that work")

// Tokens lists the tokens that work, by name.
func (s *Service) Tokens(ctx context.Context, actor action.Actor) (TokenList, error) {
	if err := listTokens.Check(actor); err != nil {
		return TokenList{}, err
	}
	var rows []tokenRow
	err := s.db.SelectContext(ctx, &rows, tokens.Select()+" ORDER BY name")
	return TokenList{action.DescribeAll(rows, tokenRow.describe)}, err
}

var addToken = action.Route("POST /tokens", action.ControlAccess, "Make a token", CodeNameTaken).
	Audited("token.add", "Made a token", "Made the token {token}[ as {role}][ for {merchant}][ at {store}]")

// AddToken makes a token for the API.
func (s *Service) AddToken(ctx context.Context, actor action.Actor, grant Grant) (NewToken, error) {
	secret := TokenPrefix + rand.Text()
	row := tokenRow{grant.Name, hashSecret(secret), grant.Role, grant.Merchant, grant.Store, actor.Name, s.now().UnixMilli()}
	var warning string
	err := s.audit.Record(ctx, actor, addToken, grant.Name, func() (_ audit.Effect, err error) {
		warning, err = s.checkGrant(ctx, actor, grant)
		if err := cmp.Or(checkTokenName(grant.Name), err); err != nil {
			return audit.Effect{}, err
		}
		return audit.Changed(nil, grant), s.db.Write(ctx, func(tx *sqldb.Tx) error {
			if found, err := tokens.Find(ctx, tx, row); err != nil || len(found) > 0 {
				return cmp.Or(err, action.Refuse(CodeNameTaken, "admin:token_name_taken", "there is a token named %s; revoke it, or choose another name", grant.Name))
			}
			return tokens.Insert(ctx, tx, row)
		})
	})
	if err != nil {
		return NewToken{}, err
	}
	return NewToken{row.describe(), secret, warning}, nil
}

var revokeToken = action.Route("POST /tokens/{id}/revoke", action.ControlAccess, "End a token").
	Audited("token.revoke", "Revoked a token", "Revoked the token {token}[, which had the role {role}]")

// RevokeToken ends a token at once, on every node.
func (s *Service) RevokeToken(ctx context.Context, actor action.Actor, token action.Ref) (revoked Token, err error) {
	name := token.ID
	if strings.HasPrefix(name, TokenPrefix) { // a secret must not become an audit entry's subject
		return Token{}, action.Invalid("name", "admin:token_as_name", "must be the token's name, not the token itself")
	}
	err = s.audit.Record(ctx, actor, revokeToken, name, func() (audit.Effect, error) {
		err := s.db.Write(ctx, func(tx *sqldb.Tx) error {
			found, err := tokens.Lock(ctx, tx, tokenRow{Name: strings.ToValidUTF8(name, "?")})
			if err != nil || len(found) == 0 {
				return cmp.Or(err, action.Refuse(action.CodeNotFound, "admin:no_such_token", "there is no token of that name"))
			}
			revoked = found[0].describe()
			return tokens.Delete(ctx, tx, tokenRow{Name: name})
		})
		return audit.Changed(revoked.Grant, nil), err
	})
	return revoked, err
}

func checkTokenName(name string) error {
	if !ident.Valid(name) || strings.HasPrefix(name, TokenPrefix) {
		return action.Invalid("name", "admin:bad_token_name", "must be 1 to 64 letters, digits, - or _, and not start with %s", TokenPrefix)
	}
	return nil
}

func (r tokenRow) describe() Token {
	return Token{Grant{r.Name, r.Role, r.Merchant, r.Store}, r.CreatedBy, time.UnixMilli(r.CreatedAtMillis).UTC()}
}
