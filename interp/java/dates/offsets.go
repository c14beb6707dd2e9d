package dates

import (
	"math"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// java.util.TimeZone knows no history before 1900, and uses today's standard offset there.
	historyStart = -2208988800 * Second
	tableEnd     = 4102444800 * Second // 2100
	bucketShift  = 33                  // about 99 days
	maxTables    = 4096
)

// offsetTable holds a zone's offsets from 1900 to 2100, so that a lookup is two or three loads.
type offsetTable struct {
	zone     *time.Location
	standard int64 // today's offset without daylight saving
	periods  []period
	buckets  []uint16 // the period in which each bucket starts; nil if the offset never changes
}

type period struct{ end, offset int64 }

var (
	utcTable   = &offsetTable{zone: time.UTC}
	localTable atomic.Pointer[offsetTable]
	tables     boundedCache[*time.Location, *offsetTable]
)

// boundedCache is a map for many readers that starts afresh when it is full.
type boundedCache[K comparable, V any] struct {
	mu      sync.RWMutex
	entries map[K]V
}

func (c *boundedCache[K, V]) get(key K) (V, bool) {
	c.mu.RLock()
	value, found := c.entries[key]
	c.mu.RUnlock()
	return value, found
}

func (c *boundedCache[K, V]) put(key K, value V, limit int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || len(c.entries) >= limit {
		c.entries = map[K]V{}
	}
	c.entries[key] = value
}

func tableOf(zone *time.Location) *offsetTable {
	if t := localTable.Load(); t != nil && t.zone == zone {
		return t
	}
	return findTable(zone)
}

func findTable(zone *time.Location) *offsetTable {
	if zone == time.UTC {
		return utcTable
	}
	t, found := tables.get(zone)
	if !found {
		t = newOffsetTable(zone)
		tables.put(zone, t, maxTables)
	}
	if zone == time.Local {
		localTable.Store(t)
	}
	return t
}

func newOffsetTable(zone *time.Location) *offsetTable {
	t := &offsetTable{zone: zone, standard: standardOffset(time.UnixMilli(tableEnd).In(zone))}
	for at := int64(historyStart); at < tableEnd; {
		instant := time.UnixMilli(at).In(zone)
		if _, end := instant.ZoneBounds(); end.IsZero() {
			at = math.MaxInt64
		} else if end.After(instant) {
			at = end.UnixMilli()
		} else {
			at += Day // ZoneBounds ends a leap year one day early
		}
		t.periods = append(t.periods, period{at, offsetOf(instant)})
	}
	if len(t.periods) == 1 {
		return t
	}
	for at, i := int64(historyStart), 0; at < tableEnd; at += 1 << bucketShift {
		for t.periods[i].end <= at {
			i++
		}
		t.buckets = append(t.buckets, uint16(i))
	}
	return t
}

func (t *offsetTable) at(millis int64) int64 {
	if t.buckets == nil {
		return t.standard
	}
	return t.search(millis)
}

func (t *offsetTable) search(millis int64) int64 {
	switch {
	case millis < historyStart:
		return t.standard
	case millis >= tableEnd:
		return offsetOf(time.UnixMilli(millis).In(t.zone))
	}
	i := t.buckets[(millis-historyStart)>>bucketShift]
	for t.periods[i].end <= millis {
		i++
	}
	return t.periods[i].offset
}

// atWall returns the offset of a wall-clock time: the later one in an overlap, and the earlier one in a gap.
func (t *offsetTable) atWall(wall int64) int64 {
	if t.buckets == nil {
		return t.standard
	}
	return t.search(wall - t.search(wall+Day))
}

// instantOf converts a wall-clock time. exists is false in a gap.
func (t *offsetTable) instantOf(wall int64) (millis int64, exists bool) {
	if t.buckets == nil {
		return wall - t.standard, true
	}
	offset := t.search(wall + Day)
	return wall - offset, t.search(wall-offset) == offset
}

func offsetOf(t time.Time) int64 {
	_, seconds := t.Zone()
	return int64(seconds) * Second
}

// standardOffset returns the offset at t without daylight saving.
func standardOffset(t time.Time) int64 {
	offset := offsetOf(t)
	if name, _ := t.Zone(); name == "IST" && offset == Hour && t.Year() > 1971 {
		return 0 // the zone database calls the Irish summer standard; Java does not
	}
	for t.IsDST() {
		start, _ := t.ZoneBounds()
		if start.IsZero() {
			break
		}
		if t = start.Add(-time.Second); !t.IsDST() && offsetOf(t) == offset {
			return offset - Hour // the zone moved west as its summer began
		}
	}
	return min(offset, offsetOf(t))
}

// Offset returns how many milliseconds a zone is ahead of UTC at an instant.
func Offset(zone *time.Location, millis int64) int64 { return tableOf(zone).at(millis) }

// RawOffset returns a zone's present offset without daylight saving.
func RawOffset(zone *time.Location) int64 { return tableOf(zone).standard }

// Savings returns the part of [Offset] that is daylight saving.
func Savings(zone *time.Location, millis int64) int64 {
	if t := tableOf(zone); t.buckets != nil && millis >= historyStart {
		return t.at(millis) - standardOffset(time.UnixMilli(millis).In(zone))
	}
	return 0
}

// YearlySavings returns how far a zone's clocks go forward each summer under its present rules.
func YearlySavings(zone *time.Location) int64 {
	return max(Savings(zone, tableEnd-Day), Savings(zone, tableEnd-180*Day))
}
