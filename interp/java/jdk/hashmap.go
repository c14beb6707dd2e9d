package jdk

import (
	"iter"
	"sync"

	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	hashMapClass       = lang.Declare("java.util.HashMap<K,V>", "Map<K,V>")
	linkedMapClass     = lang.Declare("java.util.LinkedHashMap<K,V>", "HashMap<K,V>")
	hashtableClass     = lang.Declare("java.util.Hashtable<K,V>", "Map<K,V>")
	_                  = lang.Declare("java.util.concurrent.ConcurrentMap<K,V>", "Map<K,V>")
	concurrentMapClass = lang.Declare("java.util.concurrent.ConcurrentHashMap<K,V>", "ConcurrentMap<K,V>")
	sortedMapClass     = lang.Declare("java.util.SortedMap<K,V>", "Map<K,V>")
	navigableMapClass  = lang.Declare("java.util.NavigableMap<K,V>", "SortedMap<K,V>")
	treeMapClass       = lang.Declare("java.util.TreeMap<K,V>", "NavigableMap<K,V>")
	entryClass         = lang.Declare("java.util.Map.Entry<K,V>")
	simpleEntryClass   = lang.Declare("java.util.AbstractMap.SimpleEntry<K,V>", "Entry<K,V>")
)

// Map is every java.util.Map that Java code can make. It is safe from several threads.
type Map struct {
	class      *lang.Class
	mu         sync.RWMutex
	store      store
	size       int
	insertions int
}

// NewHashMap is new HashMap().
func NewHashMap() *Map { return newMap(hashMapClass, hashorder.DefaultCapacity) }

// NewLinkedHashMap is new LinkedHashMap().
func NewLinkedHashMap() *Map { return newMap(linkedMapClass, hashorder.DefaultCapacity) }

// maxInitialCapacity keeps a wild guess from taking all memory.
const maxInitialCapacity = 1 << 24

func newMap(class *lang.Class, capacity int) *Map {
	var arrange func([]*keyValue) []*keyValue
	switch class {
	case treeMapClass:
		return newTreeMap(nil)
	case linkedMapClass:
		arrange = itself[[]*keyValue]
	case hashtableClass:
		arrange = hashtableOrder
	case concurrentMapClass, propertiesClass:
		arrange = concurrentOrder
	}
	return &Map{class: class, store: newHashStore(min(capacity, maxInitialCapacity), arrange)}
}

func newTreeMap(order lang.Object) *Map {
	return &Map{class: treeMapClass, store: newSortedStore(orderOrNatural(order))}
}

// JavaClass implements [lang.Instance].
func (m *Map) JavaClass() *lang.Class { return m.class }

func (m *Map) checkNull(o lang.Object) {
	if o == nil && (m.class == hashtableClass || m.class == concurrentMapClass || m.class == propertiesClass) {
		lang.ThrowNull()
	}
}

// Len implements [lang.Map].
func (m *Map) Len() int {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.size
}

// Get implements [lang.Map].
func (m *Map) Get(key lang.Object) (lang.Object, bool) {
	m.checkNull(key)
	m.mu.RLock()
	defer m.mu.RUnlock()
	if pair := m.store.find(key); pair != nil {
		return pair.value, true
	}
	return nil, false
}

// Put implements [lang.Map].
func (m *Map) Put(key, value lang.Object) lang.Object { return m.put(key, value, true) }

func (m *Map) put(key, value lang.Object, overwrite bool) (previous lang.Object) {
	m.checkNull(key)
	m.checkNull(value)
	m.mu.Lock()
	defer m.mu.Unlock()
	pair := m.store.find(key)
	if pair == nil {
		pair = &keyValue{key: retained(key), serial: m.insertions}
		m.store.insert(pair)
		m.size, m.insertions = m.size+1, m.insertions+1
	}
	if previous = pair.value; overwrite || previous == nil {
		pair.value = retained(value)
	}
	return previous
}

// Remove implements [lang.Map].
func (m *Map) Remove(key lang.Object) lang.Object {
	m.checkNull(key)
	m.mu.Lock()
	defer m.mu.Unlock()
	pair := m.store.find(key)
	if pair == nil {
		return nil
	}
	m.store.remove(key)
	m.size--
	return pair.value
}

// Entries implements [lang.Map].
func (m *Map) Entries() iter.Seq2[lang.Object, lang.Object] {
	m.mu.RLock()
	defer m.mu.RUnlock()
	snapshot := make([]keyValue, 0, m.size)
	for _, pair := range m.store.pairs() {
		snapshot = append(snapshot, *pair)
	}
	return func(yield func(key, value lang.Object) bool) {
		for _, pair := range snapshot {
			if !yield(pair.key, pair.value) {
				return
			}
		}
	}
}

func (m *Map) String() string { return mapText(m) }

// Equals implements [lang.Equaler].
func (m *Map) Equals(other lang.Object) bool { return mapsEqual(m, other) }

// HashCode implements [lang.Equaler].
func (m *Map) HashCode() int32 { return viewOf(m, entriesPart).HashCode() }

func (m *Map) putAll(from lang.Map) *Map {
	for key, value := range from.Entries() {
		m.Put(key, value)
	}
	return m
}

// sortedEntry runs a search of a TreeMap, and returns the entry that it finds, or nil.
func (m *Map) sortedEntry(search func(*sortedStore) *keyValue) *mapEntry {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if pair := search(m.store.(*sortedStore)); pair != nil {
		return &mapEntry{key: pair.key, value: pair.value}
	}
	return nil
}

// frozenMap is an unmodifiable view of a map.
type frozenMap struct{ lang.Map }

func (frozenMap) JavaClass() *lang.Class           { return lang.MapClass }
func (frozenMap) Put(_, _ lang.Object) lang.Object { panic(unsupportedChange()) }
func (frozenMap) Remove(lang.Object) lang.Object   { panic(unsupportedChange()) }
func (m frozenMap) String() string                 { return mapText(m) }
func (m frozenMap) Equals(other lang.Object) bool  { return mapsEqual(m, other) }
func (m frozenMap) HashCode() int32                { return viewOf(m, entriesPart).HashCode() }

func unsupportedChange() *lang.Throwable { return &lang.Throwable{Class: lang.UnsupportedOperation} }

func mapText(m lang.Map) string {
	text := viewOf(m, entriesPart).String()
	return "{" + text[1:len(text)-1] + "}"
}

func mapsEqual(m lang.Map, other lang.Object) bool {
	n, ok := other.(lang.Map)
	return ok && viewOf(m, entriesPart).Equals(viewOf(n, entriesPart))
}

type mapEntry struct {
	owner      lang.Map // nil for an entry on its own
	key, value lang.Object
}

func (*mapEntry) JavaClass() *lang.Class { return simpleEntryClass }
func (e *mapEntry) String() string       { return lang.ToString(e.key) + "=" + lang.ToString(e.value) }
func (e *mapEntry) HashCode() int32      { return lang.HashCode(e.key) ^ lang.HashCode(e.value) }

func (e *mapEntry) Equals(other lang.Object) bool {
	f, ok := other.(*mapEntry)
	return ok && lang.Equals(e.key, f.key) && lang.Equals(e.value, f.value)
}

func (e *mapEntry) keyOrNull() lang.Object {
	if e == nil {
		return nil
	}
	return e.key
}
