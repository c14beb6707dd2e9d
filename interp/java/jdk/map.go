package jdk

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() {
	lang.MapClass.Define(defineMap)
	lang.MapClass.Define(defineMapLiterals)
	for _, class := range []*lang.Class{hashMapClass, linkedMapClass, hashtableClass, concurrentMapClass, treeMapClass} {
		class.Define(func(m *lang.Members) { defineMapConstructors(m, class) })
	}
	sortedMapClass.Define(func(m *lang.Members) {
		m.Method("K firstKey()", lang.Fn1(func(m *Map) lang.Object { return m.extremeKey(false) })).ReadOnly()
		m.Method("K lastKey()", lang.Fn1(func(m *Map) lang.Object { return m.extremeKey(true) })).ReadOnly()
	})
	navigableMapClass.Define(defineNavigableMap)
	entryClass.Define(defineEntry)
	simpleEntryClass.Define(func(m *lang.Members) { m.New("(K key, V value)", lang.Fn2(newEntry)) })
}

func newEntry(key, value lang.Object) *mapEntry {
	return &mapEntry{key: retained(key), value: retained(value)}
}

func valueAt(m lang.Map, key lang.Object) lang.Object {
	value, _ := m.Get(key)
	return value
}

func hasKey(m lang.Map, key lang.Object) bool {
	_, found := m.Get(key)
	return found
}

func putIfAbsent(m lang.Map, key, value lang.Object) lang.Object {
	if own, ok := m.(*Map); ok {
		return own.put(key, value, false)
	}
	if present := valueAt(m, key); present != nil {
		return present
	}
	return m.Put(key, value)
}

func defineMap(m *lang.Members) {
	m.Method("V get(Object key)", lang.Fn2(valueAt)).ReadOnly().Describe("The value under a key, or null.")
	m.Method("V getOrDefault(Object key, V fallback)", lang.Fn3(func(m lang.Map, key, fallback lang.Object) lang.Object {
		if value, found := m.Get(key); found {
			return value
		}
		return fallback
	})).ReadOnly().Describe("The value under a key, or fallback if the key is absent.")
	m.Method("boolean containsKey(Object key)", lang.Fn2(hasKey)).ReadOnly().Describe("Whether the key is present, even with null.")
	m.Method("boolean containsValue(Object value)", lang.Fn2(func(m lang.Map, value lang.Object) bool { return viewOf(m, valuesPart).contains(value) })).ReadOnly()
	m.Method("int size()", lang.Fn1(func(m lang.Map) int32 { return int32(m.Len()) })).ReadOnly()
	m.Method("boolean isEmpty()", lang.Fn1(func(m lang.Map) bool { return m.Len() == 0 })).ReadOnly()
	m.Method("String toString()", lang.Fn1(mapText)).ReadOnly()
	// A view can change its map, so taking one is not ReadOnly.
	for signature, part := range map[string]mapPart{"Set<K> keySet()": keysPart, "Collection<V> values()": valuesPart, "Set<Entry<K,V>> entrySet()": entriesPart} {
		m.Method(signature, lang.Fn1(func(m lang.Map) *mapView { return viewOf(m, part) }))
	}
	m.Method("V put(K key, V value)", lang.Fn3(lang.Map.Put)).Describe("Stores a value, and returns the one it replaces.")
	m.Method("V putIfAbsent(K key, V value)", lang.Fn3(putIfAbsent))
	m.Method("V replace(K key, V value)", lang.Fn3(func(m lang.Map, key, value lang.Object) lang.Object {
		if !hasKey(m, key) {
			return nil
		}
		return m.Put(key, value)
	}))
	m.Method("void putAll(Map<K,V> other)", lang.Do2(func(_ *lang.Env, m, other lang.Map) {
		for key, value := range other.Entries() {
			m.Put(key, value)
		}
	}))
	m.Method("V remove(Object key)", lang.Fn2(lang.Map.Remove)).Describe("Removes a key, and returns its value.")
	m.Method("boolean remove(Object key, Object value)", lang.Fn3(func(m lang.Map, key, value lang.Object) bool {
		return viewOf(m, entriesPart).remove(&mapEntry{key: key, value: value})
	}))
	m.Method("void clear()", lang.Do1(func(_ *lang.Env, m lang.Map) {
		viewOf(m, keysPart).removeIf(func(lang.Object) bool { return true })
	}))
}

// maxLiteralPairs is how many pairs Map.of takes.
const maxLiteralPairs = 10

// defineMapLiterals adds Map.of. Java's order for these maps changes from run to run; ours is the written one.
func defineMapLiterals(m *lang.Members) {
	objectType := reflect.TypeFor[notNull]()
	var params []string
	for count := range maxLiteralPairs + 1 {
		goType := reflect.FuncOf(slices.Repeat([]reflect.Type{objectType}, 2*count), []reflect.Type{reflect.TypeFor[lang.Map]()}, false)
		m.Static("Map<K,V> of("+strings.Join(params, ", ")+")", lang.Impl{GoType: goType, Bind: bindMapLiteral})
		params = append(params, fmt.Sprintf("K key%d, V value%[1]d", count+1))
	}
	m.Static("Entry<K,V> entry(K key, V value)", lang.Fn2(func(key, value notNull) *mapEntry { return newEntry(key, value) }))
	m.Static("Map<K,V> copyOf(Map<K,V> other)", lang.Fn1(func(other lang.Map) lang.Map { return frozenMap{NewLinkedHashMap().putAll(other)} }))
}

func bindMapLiteral(_ *lang.Env, args []lang.Code) lang.Code {
	var parts []func() notNull
	for _, arg := range args {
		parts = append(parts, lang.As[notNull](arg))
	}
	return lang.Eval[lang.Map](func() lang.Map {
		literal := NewLinkedHashMap()
		for pair := range slices.Chunk(parts, 2) {
			if key := pair[0](); literal.Put(key, pair[1]()) != nil {
				lang.Throw(lang.IllegalArgument, "duplicate key: %s", lang.ToString(key))
			}
		}
		return frozenMap{literal}
	})
}

func checkCapacity(capacity int32) int {
	if capacity < 0 {
		lang.Throw(lang.IllegalArgument, "Illegal initial capacity: %d", capacity)
	}
	return int(capacity)
}

// capacityFor is the capacity with which Java copies that many keys.
func capacityFor(size int) int { return size*4/3 + 1 }

func defineMapConstructors(m *lang.Members, class *lang.Class) {
	m.New("()", lang.Fn0(func() *Map { return newMap(class, hashorder.DefaultCapacity) }))
	m.New("(Map<K,V> other)", lang.Fn1(func(other lang.Map) *Map {
		if other.Len() == 0 {
			return newMap(class, hashorder.DefaultCapacity)
		}
		return newMap(class, capacityFor(other.Len())).putAll(other)
	}))
	if class == treeMapClass {
		m.New("(Comparator<K> order)", lang.Fn1(newTreeMap))
	} else {
		m.New("(int capacity)", lang.Fn1(func(capacity int32) *Map { return newMap(class, checkCapacity(capacity)) }))
	}
}

func (m *Map) extremeEntry(last bool) *mapEntry {
	return m.sortedEntry(func(s *sortedStore) *keyValue { return s.extreme(last) })
}

func (m *Map) extremeKey(last bool) lang.Object {
	entry := m.extremeEntry(last)
	if entry == nil {
		throwBare(NoSuchElement)
	}
	return entry.key
}

func (m *Map) pollEntry(last bool) *mapEntry {
	entry := m.extremeEntry(last)
	if entry != nil {
		m.Remove(entry.key)
	}
	return entry
}

// neighbours gives the four searches of a sorted map by their names.
func neighbours() map[string]func(*Map, lang.Object) *mapEntry {
	search := func(above, inclusive bool) func(*Map, lang.Object) *mapEntry {
		return func(m *Map, key lang.Object) *mapEntry {
			return m.sortedEntry(func(s *sortedStore) *keyValue { return s.nearest(key, above, inclusive) })
		}
	}
	return map[string]func(*Map, lang.Object) *mapEntry{
		"lower": search(false, false), "floor": search(false, true), "ceiling": search(true, true), "higher": search(true, false),
	}
}

func defineNavigableMap(m *lang.Members) {
	for name, search := range neighbours() {
		m.Method("Entry<K,V> "+name+"Entry(K key)", lang.Fn2(search)).ReadOnly()
		m.Method("K "+name+"Key(K key)", lang.Fn2(func(m *Map, key lang.Object) lang.Object { return search(m, key).keyOrNull() })).ReadOnly()
	}
	for name, last := range map[string]bool{"First": false, "Last": true} {
		m.Method("Entry<K,V> "+strings.ToLower(name)+"Entry()", lang.Fn1(func(m *Map) *mapEntry { return m.extremeEntry(last) })).ReadOnly()
		m.Method("Entry<K,V> poll"+name+"Entry()", lang.Fn1(func(m *Map) *mapEntry { return m.pollEntry(last) }))
	}
}

func defineEntry(m *lang.Members) {
	m.Method("K getKey()", lang.Fn1(func(e *mapEntry) lang.Object { return e.key })).ReadOnly()
	m.Method("V getValue()", lang.Fn1(func(e *mapEntry) lang.Object { return e.value })).ReadOnly()
	m.Method("V setValue(V value)", lang.Fn2(func(e *mapEntry, value lang.Object) (previous lang.Object) {
		if e.owner != nil {
			e.owner.Put(e.key, value)
		}
		previous, e.value = e.value, retained(value)
		return previous
	}))
}
