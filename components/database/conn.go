package database

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Connection is an open database. Its methods may be called from any thread.
type Connection struct {
	*address
	// name is the connection component's, or blank if a component has the connection to itself.
	name       string
	autoCommit bool

	mu        sync.Mutex
	session   session
	ctx       context.Context
	cancel    context.CancelCauseFunc
	watchdog  *time.Timer
	streaming *cursor
	// broken says why the connection is of no more use.
	broken error
	// working says that the transaction may hold something; waiting lists whose rows.
	working bool
	waiting []*ledger
}

const closeTimeout = 5 * time.Second

func connect(r *component.Run, a *address, autoCommit bool) (*Connection, error) {
	ctx, cancel := context.WithTimeout(r.Context(), a.connectTimeout)
	defer cancel()
	s, err := a.dialect.open(ctx, a)
	if err != nil {
		reason := strings.Join(strings.Fields(err.Error()), " ")
		if ctx.Err() != nil {
			reason = fmt.Sprintf("no answer in %v", a.connectTimeout)
		}
		return nil, &refusal{state: "08001", message: fmt.Sprintf("cannot connect to %s: %s", a, reason), scope: aboutTransaction}
	}
	if a.take(inertProperties()...); len(a.properties) > 0 {
		r.Noticef("these connection properties have no effect: %s", strings.Join(slices.Sorted(maps.Keys(a.properties)), ", "))
	}
	c := &Connection{address: a, session: s, autoCommit: autoCommit && !a.readOnly || a.dialect.transactionless}
	c.ctx, c.cancel = context.WithCancelCause(r.Context())
	c.watchdog = time.AfterFunc(time.Hour, func() { c.cancel(errSilent) })
	c.watchdog.Stop()
	return c, nil
}

var errSilent = errors.New("the server did not answer in time; the property socketTimeout sets the limit")

func (c *Connection) watch() {
	if c.timeout > 0 {
		c.watchdog.Reset(c.timeout)
	}
}

// timed runs some calls to the server under the time-out. Its error is a *refusal if the server has answered.
func (c *Connection) timed(calls func(context.Context) error) error {
	if c.broken != nil {
		return c.broken
	}
	c.watch()
	defer c.watchdog.Stop()
	return c.explain(calls(c.ctx))
}

// lost is the error of a connection whose server may or may not have done what it was last told.
type lost struct{ message string }

func (l *lost) Error() string { return l.message }

// Unwrap lets catchers see the exception that JDBC would throw.
func (l *lost) Unwrap() error { return lang.NewThrowable(lang.SQLException, "%s", l.message) }

func (c *Connection) explain(err error) error {
	if _, explained := errors.AsType[*lang.Throwable](err); err == nil || explained {
		return err
	}
	if c.ctx.Err() != nil {
		err = context.Cause(c.ctx)
	} else if answer := c.dialect.diagnose(err); answer != nil {
		return answer
	}
	c.broken = &lost{fmt.Sprintf("lost the connection to %s: %v", c.address, err)}
	c.settle(rolledBack)
	return c.broken
}

// use takes the connection for some calls.
func (c *Connection) use(calls func(context.Context) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.streaming != nil {
		c.streaming.park()
	}
	return c.timed(calls)
}

// enter comes before each statement of the user's.
func (c *Connection) enter(ctx context.Context) error {
	if c.autoCommit {
		return nil
	}
	c.working = true
	return c.session.begin(ctx)
}

// atomically does some work, or none of it, leaving the rest of the transaction alone. The work's rows enter the
// ledger, which may be nil.
func (c *Connection) atomically(l *ledger, rows int, work func(context.Context) error) error {
	return c.use(func(ctx context.Context) error {
		nested := c.working
		if err := c.session.begin(ctx); err != nil {
			return err
		}
		if c.working = true; nested {
			if _, err := c.session.exec(ctx, c.dialect.savepoint, nil); err != nil {
				return c.giveUp(ctx, err)
			}
		}
		if err := c.explain(work(ctx)); err != nil {
			return c.undo(ctx, nested, err)
		}
		if c.await(l, rows); c.autoCommit {
			return c.finishAutomatically(ctx, l, rows)
		}
		if nested && c.dialect.release != "" {
			if _, err := c.session.exec(ctx, c.dialect.release, nil); err != nil {
				return c.giveUp(ctx, err)
			}
		}
		return nil
	})
}

// finishAutomatically treats a refused commit, as for a deferred constraint, like a refused statement.
func (c *Connection) finishAutomatically(ctx context.Context, l *ledger, rows int) error {
	err := c.finish(ctx, true)
	if l != nil && rowFault(err) != nil {
		l.settled[rolledBack] -= int64(rows)
	}
	return err
}

func (c *Connection) undo(ctx context.Context, nested bool, cause error) error {
	switch {
	case c.broken != nil:
		return cause
	case rowFault(cause) == nil:
		return c.giveUp(ctx, cause)
	case !nested:
		_ = c.finish(ctx, false) // a lost connection is noted in broken
		return cause
	}
	_, err := c.session.exec(ctx, c.dialect.undo, nil)
	if err == nil && c.dialect.release != "" {
		_, err = c.session.exec(ctx, c.dialect.release, nil)
	}
	if err != nil { // the failure took the savepoint, and so the transaction, with it
		return c.giveUp(ctx, cause)
	}
	return cause
}

// giveUp rolls the whole transaction back, and makes its cause fatal.
func (c *Connection) giveUp(ctx context.Context, cause error) error {
	if cause = c.explain(cause); c.broken == nil {
		_ = c.finish(ctx, false) // the server may have done so already
	}
	if answer, ok := errors.AsType[*refusal](cause); ok {
		return &refusal{state: answer.state, message: answer.message + "; the transaction is rolled back", scope: aboutTransaction}
	}
	return cause
}

// rowFault returns the server's answer if the transaction can go on after err.
func rowFault(err error) *refusal {
	if answer, ok := errors.AsType[*refusal](err); ok && answer.scope != aboutTransaction {
		return answer
	}
	return nil
}

func (c *Connection) finish(ctx context.Context, commit bool) error {
	commit = commit && !c.readOnly
	waiting := c.waiting
	c.waiting = nil
	err := c.explain(c.session.finish(ctx, commit))
	switch c.waiting = waiting; {
	case commit && err == nil:
		c.settle(written)
	case commit && c.broken != nil:
		c.settle(unknown)
	default:
		c.settle(rolledBack)
	}
	return err
}

func (c *Connection) commit() error {
	return c.use(func(ctx context.Context) error { return c.finish(ctx, true) })
}

func (c *Connection) rollback() error {
	return c.use(func(ctx context.Context) error { return c.finish(ctx, false) })
}

// Exec runs a statement whose parameters are marked ?, and returns the number of rows that it changed.
func (c *Connection) Exec(sql string, args ...lang.Object) (changed int64, err error) {
	err = c.statement(nil, sql, func(ctx context.Context) (err error) {
		changed, err = c.session.exec(ctx, sql, args)
		return err
	})
	return changed, err
}

// statement runs SQL of any kind so that its failure spares the transaction, and follows what it does to it.
func (c *Connection) statement(l *ledger, sql string, run func(context.Context) error) error {
	verbs := c.dialect.syntax.Verbs(sql)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(verbs, func(verb string) bool { return slices.Contains(wanted, verb) })
	}
	switch ends := has("COMMIT", "ROLLBACK"); {
	case c.autoCommit:
	case ends && len(verbs) == 1:
		return c.use(func(ctx context.Context) error { return c.finish(ctx, has("COMMIT")) })
	case c.dialect.failureAborts && !ends && !has("BEGIN", "START", "END", "SAVEPOINT", "RELEASE"):
		return c.atomically(l, 1, run)
	}
	return c.use(func(ctx context.Context) error {
		defines := c.dialect.ddlCommits && has("CREATE", "ALTER", "DROP", "TRUNCATE", "RENAME") && !strings.Contains(strings.ToUpper(sql), "TEMPORARY")
		if defines {
			if err := c.finish(ctx, true); err != nil {
				return err
			}
		}
		if err := c.enter(ctx); err != nil {
			return err
		}
		err := c.explain(run(ctx))
		switch {
		case err == nil:
			c.await(l, 1)
		case c.broken != nil && c.autoCommit && l != nil:
			l.settled[unknown]++
		case c.broken == nil && rowFault(err) == nil && !c.autoCommit:
			return c.giveUp(ctx, err)
		}
		if err == nil && (c.autoCommit || defines || has("COMMIT")) {
			c.settle(written)
			c.working = !c.autoCommit
		}
		return err
	})
}

// Release ends a component's use of the connection, and closes it if it is the component's own. Whatever is not
// committed by then is rolled back.
func (c *Connection) Release() {
	if c.name == "" {
		c.shut()
	}
}

// Close implements [component.Resource]. It reports the rows that were never committed.
func (c *Connection) Close() error {
	for _, l := range c.waiting {
		if l.pending > 0 && !l.reported {
			l.run.Lose(l.pending, fmt.Errorf("%s rolled back, because %s was closed without a commit", rowsWere(l.pending), c.name))
		}
	}
	c.shut()
	return nil
}

func (c *Connection) shut() {
	if c.streaming != nil { // otherwise the driver would read the rest of the result
		c.cancel(context.Canceled)
		c.streaming.close()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session == nil {
		return
	}
	_ = c.timed(func(ctx context.Context) error { return c.finish(ctx, false) }) // closing rolls back too, only later
	_ = c.session.close()                                                        // nothing depends on the goodbye
	c.cancel(context.Canceled)
	c.settle(rolledBack)
	c.session, c.broken = nil, lang.NewThrowable(lang.SQLException, "the connection %s has been closed", c.name)
}
