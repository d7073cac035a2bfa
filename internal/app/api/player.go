package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/lottery"
)

// ledgerTimeout is how long a player waits before they are told to try again.
const ledgerTimeout = 15 * time.Second

// call is a request from a known player.
type call struct {
	*http.Request
	ctx    context.Context
	player token.Player
	ledger *lottery.Ledger
	// inDoubt says that another node was sent this draw, and gave no answer.
	inDoubt bool
}

func (s *server) withPlayer(next func(http.ResponseWriter, call) error) handler {
	return s.limitAddress(func(w http.ResponseWriter, r *http.Request) error {
		scheme, text, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			return unauthorized("send the player's token as Authorization: Bearer <token>")
		}
		backend, err := s.Backend()
		if err != nil {
			return err
		}
		player, err := backend.Tokens.Verify(strings.TrimSpace(text))
		if err != nil {
			return unauthorized(err.Error())
		}
		answered, inDoubt := s.passOn(w, r, player.ID)
		if answered {
			return errPassedOn
		}
		if err := s.take(s.players, player.ID, "player"); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(r.Context(), ledgerTimeout)
		defer cancel()
		w.Header().Set("Cache-Control", "no-store")
		return next(w, call{r, ctx, player, backend.Ledger, inDoubt})
	})
}
