package datasets

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"evalnb/evallib/progress"
)

const (
	mostTries   = 4
	longestWait = 2 * time.Minute // a server that asks for more is not waited for
)

// firstWait doubles with each further try.
var firstWait = time.Second

// A passingError is a failure that another try may not meet.
type passingError struct {
	error
	retryAfter time.Duration // what the server asked for; 0 if it didn't say
}

func (e passingError) Unwrap() error { return e.error }

// retry calls try until it succeeds, fails for good, or has been called mostTries times.
func retry(try func() error) error {
	for tries := 1; ; tries++ {
		err := try()
		passing, ok := errors.AsType[passingError](err)
		switch {
		case !ok:
			return err
		case passing.retryAfter > longestWait:
			return fmt.Errorf("%w, and asks for a wait of %v; try again then", err, passing.retryAfter.Round(time.Second))
		case tries == mostTries:
			return fmt.Errorf("%w (tried %d times); try again later", err, tries)
		}
		if err := wait(max(passing.retryAfter, firstWait<<(tries-1)), err); err != nil {
			return err
		}
	}
}

// wait shows why it waits, and ends early at an interrupt.
func wait(pause time.Duration, cause error) error {
	task := progress.Start(fmt.Sprintf("%v; trying again in %v", cause, pause.Round(time.Second)), 0)
	defer task.Finish()
	select {
	case <-task.Context().Done():
		return task.Context().Err()
	case <-time.After(pause):
		return nil
	}
}

// refusal describes an answer other than 200 OK.
func refusal(response *http.Response) error {
	err := fmt.Errorf("%s answered %s", response.Request.URL.Redacted(), response.Status)
	switch response.StatusCode {
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return passingError{err, retryAfter(response.Header)}
	}
	return err
}

// retryAfter reads the header of that name, which holds seconds or a date (RFC 9110, 10.2.3).
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	// A number that is too large comes back as the largest that fits.
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// The date is on the server's clock, which may differ from ours.
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return date.Sub(now)
	}
	return time.Until(date)
}
