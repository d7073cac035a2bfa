package wechatdouble

import "time"

const (
	accepted     = "ACCEPTED"
	processing   = "PROCESSING"
	waiting      = "WAIT_USER_CONFIRM"
	transferring = "TRANSFERING" //nolint:misspell // WeChat's spelling
	cancelling   = "CANCELING"
)

// Bill is a transfer as WeChat sees it.
type Bill struct {
	Number, TransferNo, OpenID string
	Fen                        int64
	State, FailReason          string
	// Body is the request that created it.
	Body string

	secret  string
	created time.Time
	// unfunded waits for money in the account, and interrupted for a second confirmation.
	unfunded, interrupted bool
}

func (b Bill) details() fields {
	return fields{
		"mch_id": MerchantID, "out_bill_no": b.Number, "transfer_bill_no": b.TransferNo, "state": b.State,
		"fail_reason": b.FailReason, "transfer_amount": b.Fen, "openid": b.OpenID,
	}
}

func (b Bill) unconfirmed() bool {
	return b.State == accepted || b.State == processing || b.State == waiting
}

func (b Bill) closedUnpaid() bool { return b.State == "FAIL" || b.State == "CANCELLED" }

// find first closes a bill that has waited for a day.
func (s *Server) find(number string) *Bill {
	b := s.bills[number]
	if b != nil && b.State == waiting && s.now().Sub(b.created) >= 24*time.Hour {
		s.close(b, "FAIL", "OVERDUE_CLOSE")
	}
	return b
}

func (s *Server) close(b *Bill, state, reason string) {
	if b.State, b.FailReason = state, reason; !b.unfunded {
		s.balanceFen += b.Fen
	}
}

// Bill returns one bill, or the zero value.
func (s *Server) Bill(number string) Bill {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.find(number); b != nil {
		return *b
	}
	return Bill{}
}

// Bills returns all bills, in no order.
func (s *Server) Bills() (bills []Bill) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for number := range s.bills {
		bills = append(bills, *s.find(number))
	}
	return bills
}

// Confirm is the winner's tap on a package. It returns the number of the bill that this confirmed, or "".
func (s *Server) Confirm(packageInfo string) (number string) { return s.confirm(packageInfo, false) }

// ConfirmHalfway is a confirmation that breaks off. The bill is being transferred, and stays so until Confirm.
func (s *Server) ConfirmHalfway(packageInfo string) (number string) {
	return s.confirm(packageInfo, true)
}

func (s *Server) confirm(packageInfo string, interrupted bool) (number string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for number := range s.bills {
		if b := s.find(number); b.secret == packageInfo && (b.State == waiting || b.State == transferring) {
			b.State, b.interrupted = transferring, interrupted
			s.hurry(b)
			return number
		}
	}
	return ""
}

// Fail ends an open bill, for a reason of WeChat's own.
func (s *Server) Fail(number, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.find(number); b != nil && (b.unconfirmed() || b.State == transferring) {
		s.close(b, "FAIL", reason)
	}
}

// PayAfterAll turns a bill that had failed or was cancelled into a success.
func (s *Server) PayAfterAll(number string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.find(number)
	if b == nil || !b.closedUnpaid() {
		s.t.Errorf("the WeChat double has not closed the bill %s", number)
		return
	}
	b.State, b.FailReason, s.balanceFen = "SUCCESS", "", s.balanceFen-b.Fen
}

// Linger makes bills rest in each state that is WeChat's own work, until Advance.
func (s *Server) Linger() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lingering = true
}

// Advance takes a lingering bill one step on.
func (s *Server) Advance(number string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.find(number); b != nil {
		b.advance()
	}
}

func (b *Bill) advance() (moved bool) {
	if b.unfunded || b.interrupted {
		return false
	}
	next, moved := map[string]string{accepted: processing, processing: waiting, transferring: "SUCCESS"}[b.State]
	if moved {
		b.State = next
	}
	return moved
}

func (s *Server) hurry(b *Bill) {
	for moved := !s.lingering; moved; {
		moved = b.advance()
	}
}
