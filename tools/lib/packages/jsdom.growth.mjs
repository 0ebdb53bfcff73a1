// Patches that keep jsdom's time in step with the size of a document. What they call is in
// lib/web/dom/live-lists.ts.

const LIVE_LIST = [
  [/this\._element\._version/g, '(this._versionOf?.(this._element) ?? $&)'],
  [
    'this._query = privateData.query;',
    '$& this._versionOf = privateData.versionOf; this._childList = privateData.childList;',
  ],
  ['get length() {', '$& if (this._childList) return this._childList.count(this._element);'],
  [
    'item(index) {',
    '$& const near = this._childList?.find(this._element, index); if (near !== undefined) return near;',
  ],
];

/** For the lists that no attribute affects. */
const BY_TREE = [/element: (this|root),(?! versionOf)/g, '$& versionOf: bucle.treeVersion,'];

/** @param {string} member @param {string} name */
const childList = (member, name) => [
  [`this.${member}._update();`, ''],
  ['element: this,', `$& versionOf: bucle.treeVersion, childList: bucle.${name},`],
];

/** For each file, texts that it must hold and what replaces them. */
export const GROWTH_PATCHES = {
  // To note where a text began, the parser would list all its siblings.
  'parse5/dist/parser/index.js': [
    [
      /const siblings = this.treeAdapter.getChildNodes\(parent\);[^;]+;[^;]+;/,
      'const textNode = beforeElement ? beforeElement.previousSibling : parent.lastChild;',
    ],
  ],

  'helpers/dom-tree.js': [
    ['childCount = 0;', '$& elementCount = 0;'],
    [/childData.parent = [\w.]+;/g, '$& if (child.nodeType === 1) data.elementCount++;'],
    ['--parentData.childCount;', '$& if (node.nodeType === 1) parentData.elementCount--;'],
  ],
  'nodes/Element-impl.js': [
    [
      'this._invalidateCaches();',
      'bucle.attributeChanged(localName); this._invalidateCaches(true);',
    ],
  ],
  'nodes/Node-impl.js': [
    ...childList('_childNodesList', 'childNodes'),
    ['this._version = 0;', '$& this._treeVersion = 0;'],
    [/_invalidateCaches\(\) \{[^}]+= null;(?=\s*for)/, '_invalidateCaches(keepsTree = false) {'],
    [
      'ancestor.#memoizedQueries = null;',
      `const memo = ancestor.#memoizedQueries;
      if (!keepsTree) ancestor._treeVersion++;
      ancestor.#memoizedQueries = keepsTree && memo ? {
        ...memo, selectorCandidates: null, elementIndexes: null, labelAssociations: null } : null;`,
    ],
    [/this._child\w+List\?._invalidate\(\);/g, 'if (!keepsTree) $&'],
    // Only a new slot changes what the slots of a tree hold.
    [/if \(isShadowRoot\(root\)/, '$& && node._inclusiveDescendants().some(isSlot)'],
    ['assignSlotable(nodeImpl._assignedSlot);', 'signalSlotChange(bucle.leaveSlot(nodeImpl));'],
  ],
  'nodes/ParentNode-impl.js': childList('_childrenList', 'children'),
  'nodes/NodeList-impl.js': LIVE_LIST,
  'nodes/HTMLCollection-impl.js': LIVE_LIST,
  'helpers/html-collections.js': [
    [/element: root,(?=\s*query: \(\) => \{)/, '$& versionOf: bucle.classVersion,'],
    BY_TREE,
  ],

  'nodes/HTMLTableElement-impl.js': [
    BY_TREE,
    [
      'insertRow(index) {',
      `$& const body = index === -1 && !this.tFoot && this.lastElementChild;
      if (body?._localName === "tbody" && body.lastElementChild?.insertCell) return body.insertRow(-1);`,
    ],
  ],
  'nodes/HTMLTableSectionElement-impl.js': [
    BY_TREE,
    ['index > this.rows.length', 'index > 0 && $&'],
  ],

  // A host's last child comes last in its slot, whose other nodes stay as they are.
  'helpers/shadow-dom.js': [
    [
      'const slot = findSlot(slotable);',
      `$& if (slot && !slotable.nextSibling && !slotable._assignedSlot) {
        slot._assignedNodes.push(slotable);
        slotable._assignedSlot = slot;
        return signalSlotChange(slot);
      }`,
    ],
  ],

  // The first colour to be read after a change would search the document for its colour scheme.
  'nodes/HTMLMetaElement-impl.js': [
    [
      'extends HTMLElementImpl {',
      `$& _htmlElementInsertionSteps() {
        if (this._isInDocumentTree) (this._ownerDocument._metas ??= new Set()).add(this);
      }
      _htmlElementRemovingSteps() { this._ownerDocument._metas?.delete(this); }`,
    ],
  ],
  'utils/color-scheme.js': [
    [
      'document._descendants()',
      '[...document._metas ?? []].sort((one, other) => one._compareTreePosition(other) & 4 ? -1 : 1)',
    ],
  ],

  'match/selector.js': [
    ['function indexedCandidates(', '$& first,'],
    [/(?<== )indexedCandidates\(/g, '$& options.first,'],
    [
      'queries.selectorCandidates ??=',
      'if (first && bucle.prefersWalking(queries, compound)) return null; $&',
    ],
  ],
};
