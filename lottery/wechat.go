package lottery

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/redrain/redrain/lottery/internal/payout"
	"github.com/redrain/redrain/lottery/internal/wechat"
)

// WeChat pays cash through WeChat Pay's merchant transfer. Any number of nodes
// may run one on the same ledger. It is safe for concurrent use.
type WeChat struct{ payer payout.Payer }

// NewWeChat checks the settings and reads their keys. It sends nothing.
func NewWeChat(l *Ledger, settings WeChatSettings, logger *slog.Logger) (*WeChat, error) {
	client, err := wechat.New(settings, l.draws.Now)
	if err != nil {
		return nil, err
	}
	return &WeChat{payout.Payer{DB: l.draws.DB, Client: client, Now: l.draws.Now, Logger: logger}}, nil
}

// Run records the merchant's limits in the ledger. It then queries,
// resends, cancels and expires open bills until ctx ends.
func (w *WeChat) Run(ctx context.Context) { w.payer.Run(ctx) }

// Collect starts the payout of a player's award, and is safe to repeat. A
// status of paying without a package means that the player should ask again.
func (w *WeChat) Collect(ctx context.Context, player, awardID string) (Collection, error) {
	return w.payer.Collect(ctx, player, awardID)
}

// Callback records a notification from WeChat, however often it comes. One
// that is not WeChat's, or does not match its order, gets a [Refusal].
func (w *WeChat) Callback(ctx context.Context, header http.Header, body []byte) error {
	return w.payer.Callback(ctx, header, body)
}
