ran.push('async ' + document.currentScript.async);
