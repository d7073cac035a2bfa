package lottery

import "context"

// Poll is one pass of Run. Its error is the ledger's; what goes wrong at WeChat is written on the bill.
func (w *WeChat) Poll(ctx context.Context) error { return w.payer.Poll(ctx) }

// DrawInOneBatch commits the requests together. No other draw may run meanwhile.
func (l *Ledger) DrawInOneBatch(ctx context.Context, requests []Request) ([]Result, []error) {
	return l.draws.DrawTogether(ctx, requests)
}
