package lottery

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat"
	"github.com/redrain/redrain/lottery/internal/wechat/payer"
)

type (
	// WeChatSettings describe a merchant's account at WeChat Pay. Their Check
	// method reads the key files, and never quotes a secret.
	WeChatSettings = wechat.Settings
	// Bill is the WeChat Pay transfer of one attempt of an order.
	Bill = tables.Bill
	// Collection says how far a payout has got, and holds what the player needs to confirm it.
	Collection = payer.Collection
)

// WeChat pays cash through WeChat Pay's merchant transfer. Any number of nodes
// may run one on the same ledger. It is safe for concurrent use.
type WeChat struct{ payer payer.Payer }

// NewWeChat checks the settings and reads their keys. It sends nothing.
func NewWeChat(l *Ledger, settings WeChatSettings, logger *slog.Logger) (*WeChat, error) {
	client, err := wechat.New(settings, l.now)
	if err != nil {
		return nil, err
	}
	return &WeChat{payer.Payer{DB: l.db, Client: client, Now: l.now, Logger: logger}}, nil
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

// WeChatLimits are the most that the merchant may transfer, in fen.
type WeChatLimits struct {
	TransferFen int64
	// DailyFen holds for all transfers of one day in Zone, and UserDailyFen for those to one user.
	DailyFen, UserDailyFen int64
	Zone                   *time.Location
}

// WeChatLimits returns those in the settings of the server that started last, so
// that a process needs no settings of its own. Until one has, they are WeChat Pay's defaults.
func (l *Ledger) WeChatLimits(ctx context.Context) (WeChatLimits, error) {
	row := tables.WeChatLimit{TransferFen: wechat.DefaultTransferFen, DailyFen: wechat.DefaultDailyFen, UserDailyFen: wechat.DefaultUserDailyFen}
	if err := l.db.GetContext(ctx, &row, tables.WeChatLimits.Select()); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return WeChatLimits{}, err
	}
	return WeChatLimits{row.TransferFen, row.DailyFen, row.UserDailyFen, wechat.QuotaZone}, nil
}
