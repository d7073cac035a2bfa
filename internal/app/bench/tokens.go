package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/internal/app/token"
)

// limitProbes is a burst that one player would never send.
const limitProbes = 128

// signIn returns the token of a new player.
type signIn func(context.Context, *connection) (string, error)

func (r *Rehearsal) arrangeTokens(ctx context.Context, c *connection, serverTime time.Time, isDemo bool) (err error) {
	secret, origin := r.options.Secret, "given as --app-secret"
	if secret == "" && !isDemo && r.options.Local != nil {
		origin = "kept in the local data"
		if secret, err = r.options.Local.Secret(ctx); err != nil {
			return err
		}
	}
	switch {
	case secret != "":
		r.Prefix = newPrefix()
		// Tokens are dated by the server's clock, which need not agree with ours.
		keyring := token.NewKeyring(secret, "", func() time.Time { return serverTime }).WithAudience(r.options.Audience)
		r.signIn = signWith(keyring, r.Prefix, r.options.Duration+r.options.Timeout+time.Hour)
	case isDemo:
		r.Prefix, r.signIn = guestPrefix, signInAsGuest
	default:
		return errors.New("draws need the server's app secret: set REDRAIN_APP_SECRET or --app-secret, or name the server's data with --data or --db")
	}
	bearer, err := r.signIn(ctx, c)
	if err != nil {
		return err
	}
	err = r.site.inParallel(ctx, limitProbes, func(ctx context.Context, c *connection, _ int) error {
		_, err := c.get(ctx, "/v1/me/items", bearer)
		return err
	})
	if refused := refusedWith(err, http.StatusUnauthorized); refused != nil {
		return fmt.Errorf("the server does not accept the secret %s, or the audience (%.200s); `redrain secret` prints the right secret where the server runs, and --token-audience must be the server's", origin, refused.Detail)
	}
	if refused := refusedWith(err, http.StatusTooManyRequests); refused != nil && refused.limitsPlayer() {
		r.warn(playerLimitAdvice)
		return nil
	}
	return err
}

func signWith(keyring *token.Keyring, prefix string, lifetime time.Duration) signIn {
	var players atomic.Int64
	return func(context.Context, *connection) (string, error) {
		id := prefix + strconv.FormatInt(players.Add(1), 10)
		// A task that pays through WeChat wants an openid. This one is nobody's.
		return keyring.Sign(token.Player{ID: id, OpenID: id}, lifetime)
	}
}
