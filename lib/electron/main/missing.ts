// The members of Electron's main-process objects that bucle lacks.
import { defineMissing } from '../unsupported.ts';
import { app } from './app.ts';
import { BrowserWindow } from './browser-window.ts';
import { WebContents, WebFrameMain } from './web-contents.ts';

defineMissing(app, 'app', {
  ignored: `
    disableHardwareAcceleration focus setAboutPanelOptions setAppUserModelId setBadgeCount`,
  refused: `
    addRecentDocument clearRecentDocuments configureHostResolver configureWebAuthn
    disableDomainBlockingFor3DAPIs enableSandbox getAccessibilitySupportFeatures getAppMetrics
    getApplicationInfoForProtocol getApplicationNameForProtocol getBadgeCount
    getCurrentActivityType getFileIcon getGPUFeatureStatus getGPUInfo getJumpListSettings
    getLocaleCountryCode getLoginItemSettings getPreferredSystemLanguages getRecentDocuments
    getSystemLocale hide importCertificate invalidateCurrentActivity isAccessibilitySupportEnabled
    isActive isDefaultProtocolClient isEmojiPanelSupported isHardwareAccelerationEnabled isHidden
    isInApplicationsFolder isSecureKeyboardEntryEnabled moveToApplicationsFolder relaunch
    removeAsDefaultProtocolClient resignCurrentActivity resolveProxy
    setAccessibilitySupportEnabled setAccessibilitySupportFeatures setActivationPolicy
    setAppLogsPath setAsDefaultProtocolClient setClientCertRequestPasswordHandler setDesktopName
    setJumpList setLoginItemSettings setProxy setSecureKeyboardEntryEnabled setToastActivatorCLSID
    setUserActivity setUserTasks show showAboutPanel showEmojiPanel
    startAccessingSecurityScopedResource updateCurrentActivity`,
  properties: `
    accessibilitySupportEnabled applicationMenu badgeCount runningUnderARM64Translation
    toastActivatorCLSID userAgentFallback`,
});

defineMissing(app.commandLine, 'app.commandLine', {
  ignored: 'appendArgument appendSwitch removeSwitch',
});

defineMissing(BrowserWindow.prototype, 'BrowserWindow', {
  ignored: `
    center flashFrame moveTop removeMenu setAlwaysOnTop setAutoHideMenuBar setBackgroundColor
    setIcon setMaximumSize setMenu setMenuBarVisibility setMinimumSize setOpacity setProgressBar
    setResizable setSkipTaskbar`,
  refused: `
    addBrowserView addTabbedWindow blurWebView capturePage closeFilePreview focusOnWebView
    getAccentColor getBackgroundColor getBrowserView getBrowserViews getMaximumSize
    getMediaSourceId getMinimumSize getNativeWindowHandle getNormalBounds getOpacity
    getRepresentedFilename getWindowButtonPosition hasShadow hookWindowMessage invalidateShadow
    isAlwaysOnTop isClosable isContentProtected isDocumentEdited isEnabled isFocusable
    isFullScreen isFullScreenable isHiddenInMissionControl isKiosk isMaximizable isMenuBarAutoHide
    isMenuBarVisible isMinimizable isModal isMovable isNormal isResizable isSimpleFullScreen
    isSnapped isTabletMode isVisibleOnAllWorkspaces isWindowMessageHooked mergeAllWindows
    moveAbove moveTabToNewWindow previewFile removeBrowserView selectNextTab selectPreviousTab
    setAccentColor setAppDetails setAspectRatio setAutoHideCursor setBackgroundMaterial
    setBrowserView setClosable setContentProtection setDocumentEdited setEnabled setFocusable
    setFullScreen setFullScreenable setHasShadow setHiddenInMissionControl setIgnoreMouseEvents
    setKiosk setMaximizable setMinimizable setMovable setOverlayIcon setParentWindow
    setRepresentedFilename setShape setSheetOffset setSimpleFullScreen setThumbarButtons
    setThumbnailClip setThumbnailToolTip setTitleBarOverlay setTopBrowserView setTouchBar
    setVibrancy setVisibleOnAllWorkspaces setWindowButtonPosition setWindowButtonVisibility
    showAllTabs showDefinitionForSelection toggleTabBar unhookAllWindowMessages
    unhookWindowMessage`,
  properties: `
    accessibleTitle autoHideMenuBar closable documentEdited excludedFromShownWindowsMenu focusable
    fullScreen fullScreenable kiosk maximizable menuBarVisible minimizable movable
    representedFilename resizable shadow simpleFullScreen snapped tabbingIdentifier
    visibleOnAllWorkspaces`,
});

defineMissing(WebContents.prototype, 'webContents', {
  ignored: `
    closeDevTools focus openDevTools setVisualZoomLevelLimits setZoomFactor setZoomLevel
    toggleDevTools`,
  refused: `
    addWorkSpace adjustSelection beginFrameSubscription canGoBack canGoForward canGoToOffset
    capturePage centerSelection clearHistory clone close copy copyImageAt copyVideoFrameAt cut
    delete disableDeviceEmulation downloadURL enableDeviceEmulation endFrameSubscription
    executeJavaScriptInIsolatedWorld findInPage getAllSharedWorkers getDevToolsTitle getFrameRate
    getMediaSourceId getOrCreateDevToolsTargetId getPrintersAsync getProcessId getUserAgent
    getWebRTCIPHandlingPolicy getWebRTCUDPPortRange getZoomFactor getZoomLevel getZoomMode goBack
    goForward goToIndex goToOffset insertCSS insertText inspectElement inspectServiceWorker
    inspectSharedWorker inspectSharedWorkerById invalidate isAudioMuted isBeingCaptured
    isCaretBrowsingEnabled isCurrentlyAudible isDevToolsFocused isFocused isOffscreen isPainting
    isWaitingForResponse paste pasteAndMatchStyle print printToPDF redo removeInsertedCSS
    removeWorkSpace replace replaceMisspelling savePage saveVideoFrameAs scrollToBottom
    scrollToTop selectAll sendInputEvent sendToFrame setAudioMuted setCaretBrowsingEnabled
    setDevToolsTitle setDevToolsWebContents setFrameRate setIgnoreMenuShortcuts
    setImageAnimationPolicy setUserAgent setWebRTCIPHandlingPolicy setWebRTCUDPPortRange
    setZoomMode showDefinitionForSelection startDrag startPainting stop stopFindInPage
    stopPainting takeHeapSnapshot undo unselect`,
  properties: `
    audioMuted caretBrowsingEnabled debugger devToolsWebContents focusedFrame frameRate
    hostWebContents navigationHistory opener session userAgent zoomFactor zoomLevel zoomMode`,
});

defineMissing(WebFrameMain.prototype, 'WebFrameMain', {
  refused: `
    collectJavaScriptCallStack copyVideoFrameAt isDestroyed printToPDF reload saveVideoFrameAs`,
  properties: `
    detached frameToken frameTreeNodeId frames framesInSubtree name origin osProcessId
    visibilityState`,
});
