// Package auth keeps accounts, tokens and sessions, and tells whom each stands for.
package auth

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/admin/internal/merchants"
	"github.com/redrain/redrain/internal/ident"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/poi"
)

// CodeNameTaken refuses an account or a token whose name is in use.
const CodeNameTaken = "name_taken"

// Service manages accounts and tokens for an actor. [Sessions] serves those who are not yet known.
type Service struct {
	db       *sqldb.DB
	places   *poi.Store
	now      func() time.Time
	audit    *audit.Log
	sessions *Sessions

	merchants *merchants.Service
}

// New returns the two services.
func New(stores action.Stores, log *audit.Log, merchants *merchants.Service) (*Service, *Sessions) {
	s := &Service{db: stores.DB, places: stores.Places, now: stores.Now, audit: log, merchants: merchants}
	s.sessions = &Sessions{s.db, s.now, s, limit.NewGate(2, 64, 5*time.Second), limit.NewGate(4, 1024, 0)}
	return s, s.sessions
}

// Routes returns the service's part of the API.
func (s *Service) Routes() []action.Binding {
	return []action.Binding{
		action.BindNoInput(listAccounts, s.Accounts),
		action.Bind(addAccount, s.AddAccount),
		action.Bind(removeAccount, s.RemoveAccount),
		action.Bind(resetPassword, s.ResetPassword),
		action.BindNoInput(listTokens, s.Tokens),
		action.Bind(addToken, s.AddToken),
		action.Bind(revokeToken, s.RevokeToken),
	}
}

// Grant says whom a token or an account stands for.
type Grant struct {
	Name     string      `json:"name"`
	Role     action.Role `json:"role"`
	Merchant string      `json:"merchant,omitempty"`
	Store    string      `json:"store,omitempty" doc:"Ties a clerk to one store, as SET/POI."`
}

// checkGrant refuses what checkRole does, and a merchant that is a slip for a known one. It
// only warns of a merchant that no published campaign has, since a clerk may be made first.
func (s *Service) checkGrant(ctx context.Context, actor action.Actor, g Grant) (warning string, err error) {
	if g.Role == action.Clerk && g.Merchant != "" {
		if warning, err = s.merchants.CheckID(ctx, actor, g.Merchant); err != nil {
			return "", err
		}
	}
	return warning, s.checkRole(ctx, g)
}

// checkRole refuses a role with limits that it cannot have, or without those that it needs.
func (s *Service) checkRole(ctx context.Context, g Grant) error {
	switch {
	case !slices.Contains(action.Roles, g.Role):
		return action.Invalid("role", "admin:bad_role", "must be one of %v", action.Roles)
	case g.Role == action.Clerk && !ident.Valid(g.Merchant):
		return action.Invalid("merchant", "admin:clerk_without_merchant", "must be the id of the merchant for whom the clerk redeems")
	case g.Role != action.Clerk && g.Merchant != "":
		return action.Invalid("merchant", "admin:merchant_without_clerk", "limits only a clerk; leave it out")
	case g.Store == "":
		return nil
	case g.Role != action.Clerk:
		return action.Invalid("store", "admin:store_without_clerk", "limits only a clerk; leave it out")
	}
	_, err := action.FindStore(ctx, s.places, g.Store)
	return err
}

// hashSecret returns what is stored of a token, a session or a link.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
