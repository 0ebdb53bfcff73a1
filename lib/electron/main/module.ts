// `require('electron')` in the main process.
import './missing.ts';
import { missingModules } from '../unsupported.ts';
import { app } from './app.ts';
import { BrowserWindow } from './browser-window.ts';
import { ipcMain } from './ipc.ts';
import { MessageChannelMain } from './ports.ts';

const missing = missingModules(`
  autoUpdater BaseWindow BrowserView contentTracing desktopCapturer dialog globalShortcut ImageView
  inAppPurchase Menu MenuItem nativeTheme net netLog Notification powerMonitor powerSaveBlocker
  protocol pushNotifications safeStorage screen ServiceWorkerMain session ShareMenu
  systemPreferences TouchBar Tray utilityProcess View webContents WebContentsView webFrameMain`);

Object.assign(missing.Notification, { isSupported: () => false });
Object.assign(missing.webContents, {
  fromId: (id: number) => BrowserWindow.fromId(id)?.webContents,
  getAllWebContents: () => BrowserWindow.getAllWindows().map((window) => window.webContents),
  getFocusedWebContents: () => BrowserWindow.getFocusedWindow()?.webContents ?? null,
});

export const mainModule = { ...missing, app, BrowserWindow, ipcMain, MessageChannelMain };
