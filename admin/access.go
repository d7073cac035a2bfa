package admin

import "github.com/redrain/redrain/admin/internal/desk"

type (
	// Actor is whoever asks for something.
	Actor = desk.Actor
	// Role is a set of permissions.
	Role = desk.Role
	// Grant says whom a token or an account stands for.
	Grant = desk.Grant
	// Account is a person who signs in to the console.
	Account = desk.Account
	// AccountList holds all accounts, by name.
	AccountList = desk.AccountList
	// NewAccount asks for an account.
	NewAccount = desk.NewAccount
	// PasswordReset asks for an account's new password.
	PasswordReset = desk.PasswordReset
	// Credentials hold a password, which cannot be had again.
	Credentials = desk.Credentials
	// Token is all that is kept of a token.
	Token = desk.Token
	// NewToken is a token with its secret, which cannot be had again.
	NewToken = desk.NewToken
	// TokenList holds the tokens that work.
	TokenList = desk.TokenList
)

// The roles. docs/organiser/accounts.md says what each may do.
const (
	Owner    = desk.Owner
	Operator = desk.Operator
	Viewer   = desk.Viewer
	Clerk    = desk.Clerk
	Payer    = desk.Payer
)

// The ways in, for [Actor].
const (
	ViaCommand = desk.ViaCommand
	ViaAPI     = desk.ViaAPI
)
