package lottery

import "context"

// DrawInOneBatch commits the requests together. No other draw may run meanwhile.
func (l *Ledger) DrawInOneBatch(ctx context.Context, requests []Request) (results []Result, errs []error) {
	var tickets []*ticket
	for _, request := range requests {
		tickets = append(tickets, &ticket{Request: request, answered: make(chan struct{})})
	}
	l.commit(ctx, tickets)
	for _, t := range tickets {
		<-t.answered
		results, errs = append(results, t.result), append(errs, t.err)
	}
	return results, errs
}
